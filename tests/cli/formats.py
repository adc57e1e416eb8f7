"""BVH and FBX files stand wherever a glTF file does. Their readers have tests of their own."""

from program import HIP, READERS, ProgramTest, main, renders, run

# The hips move 100 units along X in one second, with a knee 50 units below them.
BVH = """HIERARCHY
ROOT Hip
{
    OFFSET 0 0 0
    CHANNELS 3 Xposition Yposition Zposition
    JOINT Knee
    {
        OFFSET 0 -50 0
        CHANNELS 0
    }
}
MOTION
Frames: 2
Frame Time: 1
0 100 0
100 100 0
"""

# The same motion, in a file whose unit is a centimetre.
FBX = """; FBX 7.5.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7500
}
Objects:  {
    Model: 1, "Model::Hip", "LimbNode" {
    }
    Model: 2, "Model::Knee", "LimbNode" {
        Properties70:  {
            P: "Lcl Translation", "Lcl Translation", "", "A",0,-50,0
        }
    }
    AnimationStack: 3, "AnimStack::Take 001", "" {
        Properties70:  {
            P: "LocalStop", "KTime", "Time", "",46186158000
        }
    }
    AnimationLayer: 4, "AnimLayer::Base", "" {
    }
    AnimationCurveNode: 5, "AnimCurveNode::T", "" {
    }
    AnimationCurve: 6, "AnimCurve::", "" {
        KeyTime: *2 { a: 0,46186158000 }
        KeyValueFloat: *2 { a: 0,100 }
        KeyAttrFlags: *1 { a: 4 }
        KeyAttrDataFloat: *4 { a: 0,0,0,0 }
        KeyAttrRefCount: *1 { a: 2 }
    }
}
Connections:  {
    C: "OO",1,0
    C: "OO",2,1
    C: "OO",4,3
    C: "OO",5,4
    C: "OP",5,1, "Lcl Translation"
    C: "OP",6,5, "d|X"
}
"""


class Bvh(ProgramTest):
    name, text = "step.bvh", BVH

    def setUp(self) -> None:
        super().setUp()
        if self.name[-3:].upper() not in READERS:
            self.skipTest("this format was left out of the build")
        self.file = self.write(self.name, self.text)

    def halfway(self, node: int, *words: str, **fields: object) -> float:
        take = self.take(script=[{"do": "playAnim", "clip": "step"}], **fields)
        return float(self.lines("sample", take, "--frames=5", *words)[0]["nodes"][node]["world"][12])

    def test_every_command_takes_it_whatever_its_name(self) -> None:
        for path in (self.file, self.write("STEP." + self.name[-3:].upper(), self.text), self.write("step", self.text)):
            self.assertIn("Hip/Knee", self.output("info", path))
            self.assertIn("no problems", self.output("check", path))
            self.assertIn("digraph", self.output("graph", path))
            self.assertGreaterEqual(self.lines("bench", path, "--count=1", "--frames=1")[0]["nodes"], 2)
        self.assertIn("no problems", self.output("check", self.write("m.json", {"Knee": True}), "--model", self.file))
        for command in ("bake", "convert"):
            self.output(command, self.file, "--scale=0.1", "-o", self.folder / "out.glb")
            frame = self.lines("sample", self.folder / "out.glb", "--frames=30")[0]
            self.near(frame["nodes"][0]["world"][12:13], [5])

    def test_the_nearest_scale_counts(self) -> None:
        self.near([self.halfway(0, model=self.name), self.halfway(0, model=self.name, scale=0.1)], [0.5, 5])
        self.near([self.halfway(0, "--scale=1", model=self.name, scale=0.1)], [50])
        self.near([self.halfway(HIP, clips=[self.name], scale=0.1)], [5])
        self.near(
            [self.halfway(HIP, "--scale=1", clips=[self.name, {"file": self.name, "scale": 2, "replace": True}])], [100]
        )

    def test_it_can_be_attached(self) -> None:
        take = self.take(attachments=[{"model": self.name, "node": "Root"}], scale=0.1)
        hip, knee = self.lines("sample", take, "--frames=0")[0]["attachments"][0]["nodes"][:2]
        self.near([hip["world"][13] - knee["world"][13]], [5])

    @renders
    def test_it_is_drawn_as_bones(self) -> None:
        def picture(*words: str) -> bytes:
            self.output("render", self.file, "--size=64x64", "--no-floor", "-o", self.folder / "out.png", *words)
            return (self.folder / "out.png").read_bytes()

        self.assertEqual(picture(), picture("--skeleton"))
        self.assertNotEqual(picture("--no-follow"), picture("--no-follow", "--frame=30"))
        self.assertEqual(picture("--crowd=2"), picture("--crowd=2", "--skeleton"))
        self.assertEqual(picture(), picture("--frame=30"), "the camera keeps up with it")


class Fbx(Bvh):
    name, text = "step.fbx", FBX


class Scales(ProgramTest):
    def test_one_that_cannot_act_is_a_warning(self) -> None:
        for words in ([self.rig, "--scale=2"], [self.take(scale=2)]):
            result = run("info", *words)
            self.assertEqual((result.returncode, result.stderr.count("the scale does nothing")), (0, 1))

    def test_it_is_above_zero(self) -> None:
        self.refused(2, "--scale takes", "info", self.rig, "--scale=0")
        self.refused(1, '"scale" is -1', "info", self.take(scale=-1))


class Headings(ProgramTest):
    def test_a_bvh_file_may_start_at_its_root(self) -> None:
        if "BVH" not in READERS:
            self.skipTest("built without BVH")
        self.assertIn("Knee", self.output("info", self.write("walk.bvh", BVH.removeprefix("HIERARCHY\n"))))


if __name__ == "__main__":
    main()
