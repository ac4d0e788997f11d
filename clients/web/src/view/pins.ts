import { Group, InstancedMesh, Matrix4, MeshBasicMaterial, MeshStandardMaterial, SphereGeometry, Vector3 } from "three";
import type { Frame } from "../api/frame";
import type { Look } from "./look";
import { type Actor, ink, type Setting } from "./setting";

/** As shares of the domain's longest side. A whole pinned edge gets smaller beads than a few lone pins. */
const LONE_RADIUS = 0.008;
const CROWDED_RADIUS = 0.0045;
const CROWD = 12;

/** A bead on each vertex of one cloth that a pin holds. */
export class Pins extends Group implements Actor {
  private beads?: InstancedMesh;

  constructor(
    private readonly path: string,
    private readonly setting: Setting,
  ) {
    super();
  }

  update(frame: Frame, look: Look): void {
    this.visible = look.guides;
    const { flat, span } = this.setting;
    const positions = frame.floats(`${this.path}.position`);
    const pins = frame.integers(`${this.path}.pin`);
    const drawn = flat ? pins.length / 2 : pins.length;
    const held = [...pins.subarray(0, drawn).keys()].filter((vertex) => pins[vertex] !== -1);
    const radius = span * (held.length > CROWD ? CROWDED_RADIUS : LONE_RADIUS);

    this.beads ??= this.addBeads(drawn);
    const placing = new Matrix4().makeScale(radius, radius, radius);
    const place = new Vector3();
    for (const [bead, vertex] of held.entries()) {
      place.fromArray(positions, 3 * vertex);
      this.beads.setMatrixAt(bead, placing.setPosition(flat ? place.setZ(0) : place));
    }
    this.beads.count = held.length;
    this.beads.instanceMatrix.needsUpdate = true;
  }

  private addBeads(most: number): InstancedMesh {
    const color = ink(this.setting, 1);
    const material = this.setting.flat
      ? new MeshBasicMaterial({ color, transparent: true, depthTest: false })
      : new MeshStandardMaterial({ color, roughness: 0.35 });
    const beads = new InstancedMesh(new SphereGeometry(1, 12, 8), material, most);
    beads.renderOrder = 2;
    beads.frustumCulled = false;
    this.add(beads);
    return beads;
  }
}
