import json
import unittest

import sample
from numpy.testing import assert_array_equal
from safetensors import safe_open


class Safetensors(unittest.TestCase):
    def test_every_frame_opens(self):
        for number in range(sample.FRAMES):
            with safe_open(sample.exported() / f"safetensors/frame_{number:05}.safetensors", "numpy") as frame:
                self.assertEqual(json.loads(frame.metadata()["stats"])["frame"], number)
                self.assertEqual(set(frame.keys()), set(sample.tensors(number)))
                for name, tensor in sample.tensors(number).items():
                    assert_array_equal(frame.get_tensor(name), tensor)
