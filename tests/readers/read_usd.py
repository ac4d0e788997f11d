import unittest

import numpy as np
import sample
from numpy.testing import assert_allclose, assert_array_equal
from pxr import Usd, UsdGeom, UsdValidation

STAGE = Usd.Stage.Open(str(sample.exported() / "usd/run.usda"))
LAST = sample.FRAMES - 1


def mesh(name):
    return UsdGeom.Mesh(STAGE.GetPrimAtPath(f"/Drench/{name}"))


class OpenUsd(unittest.TestCase):
    def test_the_stage_is_valid(self):
        validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
        self.assertEqual(
            [error.GetMessage() for error in UsdValidation.ValidationContext(validators).Validate(STAGE)], []
        )
        self.assertEqual((STAGE.GetEndTimeCode(), STAGE.GetTimeCodesPerSecond()), (LAST, sample.FPS))
        self.assertEqual((UsdGeom.GetStageUpAxis(STAGE), UsdGeom.GetStageMetersPerUnit(STAGE)), ("Y", 1))

    def test_the_liquid_has_its_volume_in_every_frame(self):
        liquid = mesh("liquid")
        for number in range(sample.FRAMES):
            points, corners = liquid.GetPointsAttr().Get(number), liquid.GetFaceVertexIndicesAttr().Get(number)
            counts = liquid.GetFaceVertexCountsAttr().Get(number)
            self.assertTrue(UsdGeom.Mesh.ValidateTopology(corners, counts, len(points))[0])
            self.assertEqual(len(liquid.GetNormalsAttr().Get(number)), len(points))
            volume = sample.enclosed(points, corners) if points else 0
            assert_allclose(volume, sample.free_volume(sample.exported(), number), rtol=0.02)

    def test_cloth_moves_and_gets_wet(self):
        cloth = mesh("cloth_liquid")
        wetness = UsdGeom.PrimvarsAPI(cloth).GetPrimvar("wetness")
        self.assertEqual(wetness.GetInterpolation(), "vertex")
        for number in range(sample.FRAMES):
            frame = sample.tensors(number)
            assert_array_equal(cloth.GetPointsAttr().Get(number), frame["cloths.liquid.position"])
            assert_array_equal(cloth.GetExtentAttr().Get(number), sample.bounds(frame["cloths.liquid.position"]))
            assert_array_equal(wetness.Get(number), frame["cloths.liquid.wetness"])

    def test_uvs_keep_their_seam(self):
        patch = mesh("Cloth_my_patch_2")
        corners = np.array(patch.GetPointsAttr().Get(0))[np.array(patch.GetFaceVertexIndicesAttr().Get())]
        sample.check_patch_uvs(corners, UsdGeom.PrimvarsAPI(patch).GetPrimvar("st").ComputeFlattened())

    def test_an_obstacle_follows_its_transform(self):
        slider = mesh("obstacle_slider")
        transform = slider.ComputeLocalToWorldTransform(LAST)
        points = [transform.Transform(point) for point in slider.GetPointsAttr().Get()]
        assert_allclose(sample.bounds(np.array(points)), sample.SLIDER_BOUNDS, atol=1e-6)
