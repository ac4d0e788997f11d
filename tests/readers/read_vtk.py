import unittest
from xml.etree import ElementTree

import sample
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader


def parts_at(number):
    collection = sample.exported() / "vtk/run.pvd"
    parts = {}
    for entry in ElementTree.parse(collection).iter("DataSet"):
        if float(entry.attrib["timestep"]) == number / sample.FPS:
            reader = vtkXMLPolyDataReader()
            reader.SetFileName(str(collection.parent / entry.attrib["file"]))
            reader.Update()
            assert reader.GetErrorCode() == 0
            parts[entry.attrib["name"]] = reader.GetOutput()
    return parts


def field_of(part, name):
    if name == "position":
        return vtk_to_numpy(part.GetPoints().GetData())
    if name == "triangles":
        return vtk_to_numpy(part.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    return vtk_to_numpy((part.GetCellData() if name == "tension" else part.GetPointData()).GetArray(name))


class Vtk(unittest.TestCase):
    def test_every_field_of_every_frame_is_there(self):
        for number in range(sample.FRAMES):
            parts, frame = parts_at(number), sample.tensors(number)
            self.assertEqual(parts["liquid"].GetNumberOfVerts(), len(frame["liquid.id"]))
            for name, tensor in frame.items():
                owner, _, field = name.rpartition(".")
                if len(tensor) and field != "transform":
                    assert_array_equal(field_of(parts[owner.replace("cloths.", "cloth_")], field), tensor)

    def test_obstacles_are_where_they_have_got_to(self):
        parts = parts_at(sample.FRAMES - 1)
        assert_allclose(sample.bounds(field_of(parts["obstacle_slider"], "position")), sample.SLIDER_BOUNDS, atol=1e-6)
        assert_allclose(parts["obstacle_post"].GetBounds(), [0.32, 0.38, 0, 0.1, 0.32, 0.38], atol=1e-6)
