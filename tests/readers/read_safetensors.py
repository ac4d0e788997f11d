import json
import unittest

import rig
from numpy.testing import assert_array_equal
from safetensors import safe_open


class Safetensors(unittest.TestCase):
    def test_every_frame_opens(self):
        for number in range(rig.FRAMES):
            with safe_open(rig.exported() / f"safetensors/frame_{number:05}.safetensors", "numpy") as frame:
                self.assertEqual(json.loads(frame.metadata()["stats"])["frame"], number)
                self.assertEqual(set(frame.keys()), set(rig.tensors(number)))
                for name, tensor in rig.tensors(number).items():
                    assert_array_equal(frame.get_tensor(name), tensor)
