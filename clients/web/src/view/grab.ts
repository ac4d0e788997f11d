import { type Box3, type Camera, Plane, Raycaster, Vector2, Vector3 } from "three";

/** Metres, in the scene's axes. In 2D, z is 0. */
export type Point = [number, number, number];

/** `point` is where the vertex is. */
export interface Hit {
  cloth: string;
  vertex: number;
  point: Point;
}

/** `move` gives the place that the vertex is wanted at, which is inside the domain. */
export interface Drag {
  move(point: Point): void;
  release(): void;
}

/** Returns undefined to leave the pointer to the camera. */
export type GrabHandler = (hit: Hit) => Drag | undefined;

export interface Touch extends Hit {
  /** Of the cloths under a pointer, the one for which this is least is taken. */
  distance: number;
}

export interface Grabbable {
  /** `reach` is how far the ray may miss a line by, in metres. */
  touch(ray: Raycaster, reach: number): Touch | undefined;
}

export interface GrabScene {
  camera: Camera;
  box: Box3;
  metresPerPixel: number;
  cloths: Grabbable[];
  handler: GrabHandler | undefined;
}

const REACH_PIXELS = { mouse: 10, finger: 22 };

interface Hold {
  pointer: number;
  drag: Drag;
  /** Through the vertex, facing the camera. */
  plane: Plane;
  /** From under the pointer to the vertex, so that the cloth does not jump. */
  offset: Vector3;
}

/** Turns a pointer that goes down on a cloth into a drag, and hides it from the camera's controls. */
export class Grabber {
  private hold?: Hold | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly scene: () => GrabScene,
    signal: AbortSignal,
  ) {
    const first = { capture: true, signal };
    canvas.addEventListener("pointerdown", (event) => this.press(event), first);
    canvas.addEventListener("pointermove", (event) => this.move(event), first);
    for (const type of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
      canvas.addEventListener(type, (event) => event.pointerId === this.hold?.pointer && this.release(), first);
    }
    signal.addEventListener("abort", () => this.release());
  }

  private press(event: PointerEvent): void {
    const isPlain = event.isPrimary && event.button === 0 && !(event.shiftKey || event.ctrlKey || event.metaKey);
    if (isPlain) this.hold ??= this.takeHold(event);
    if (!this.hold) return;
    event.stopImmediatePropagation();
    this.canvas.setPointerCapture(event.pointerId);
    this.canvas.style.cursor = "grabbing";
  }

  private takeHold(event: PointerEvent): Hold | undefined {
    const { camera, handler } = this.scene();
    const touch = this.touchAt(event);
    const drag = touch && handler?.({ cloth: touch.cloth, vertex: touch.vertex, point: touch.point });
    if (!drag) return undefined;
    const vertex = new Vector3(...touch.point);
    const plane = new Plane().setFromNormalAndCoplanarPoint(camera.getWorldDirection(new Vector3()), vertex);
    const under = this.rayAt(event).ray.intersectPlane(plane, new Vector3()) ?? vertex;
    return { pointer: event.pointerId, drag, plane, offset: vertex.clone().sub(under) };
  }

  private move(event: PointerEvent): void {
    const { hold } = this;
    if (hold?.pointer === event.pointerId) {
      const { min, max } = this.scene().box;
      const under = this.rayAt(event).ray.intersectPlane(hold.plane, new Vector3());
      if (under) hold.drag.move(under.add(hold.offset).clamp(min, max).toArray());
    } else if (event.buttons === 0) {
      this.canvas.style.cursor = this.touchAt(event) ? "grab" : "";
    }
  }

  private release(): void {
    const { hold } = this;
    this.hold = undefined;
    this.canvas.style.cursor = "";
    hold?.drag.release();
  }

  private touchAt(event: PointerEvent): Touch | undefined {
    const { cloths, metresPerPixel, handler } = this.scene();
    if (!handler) return undefined;
    const ray = this.rayAt(event);
    const reach = metresPerPixel * REACH_PIXELS[event.pointerType === "touch" ? "finger" : "mouse"];
    return cloths.flatMap((cloth) => cloth.touch(ray, reach) ?? []).sort((a, b) => a.distance - b.distance)[0];
  }

  private rayAt({ clientX, clientY }: PointerEvent): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const ray = new Raycaster();
    const place = new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    ray.setFromCamera(place, this.scene().camera);
    return ray;
  }
}
