import { MathUtils, MOUSE, OrthographicCamera, PerspectiveCamera, TOUCH, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Scene } from "../api/types";
import { point, type Setting } from "./setting";

/** Degrees, across the shorter side of the canvas. */
const FIELD_OF_VIEW = 30;
const FLAT_MARGIN = 1.1;
const USUAL_DIRECTION = new Vector3(0.5, 0.58, 1).normalize();

/** The camera and its controls: orbit, pan and zoom, or in 2D pan and zoom. */
export class CameraRig {
  readonly camera: PerspectiveCamera | OrthographicCamera;
  readonly controls: OrbitControls;
  private readonly size: Vector3;

  constructor(canvas: HTMLCanvasElement, { box, flat, span }: Setting, view: Scene["view"]) {
    const { position, target } = view?.camera ?? {};
    this.size = box.getSize(new Vector3());
    const aim = target ? point(target) : box.getCenter(new Vector3());
    const fitting = this.size.length() / 2 / Math.sin(MathUtils.degToRad(FIELD_OF_VIEW / 2));

    this.camera = flat ? new OrthographicCamera() : new PerspectiveCamera();
    if (flat) this.camera.position.copy(aim).setZ(span);
    else if (position) this.camera.position.copy(point(position));
    else this.camera.position.copy(aim).addScaledVector(USUAL_DIRECTION, fitting);

    const farthest = 5 * Math.max(fitting, this.camera.position.distanceTo(aim));
    this.camera.near = span / 50;
    this.camera.far = flat ? 2 * span : 2 * farthest;
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.target.copy(aim);
    this.controls.minDistance = span / 10;
    this.controls.maxDistance = farthest;
    if (flat) this.holdFlat();
    this.controls.update();
  }

  fit(aspect: number): void {
    const { camera, size } = this;
    if (camera instanceof PerspectiveCamera) {
      camera.aspect = aspect;
      const tangent = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)) / Math.min(aspect, 1);
      camera.fov = 2 * MathUtils.radToDeg(Math.atan(tangent));
    } else {
      camera.top = (FLAT_MARGIN * Math.max(size.y, size.x / aspect)) / 2;
      camera.bottom = -camera.top;
      camera.right = camera.top * aspect;
      camera.left = -camera.right;
    }
    camera.updateProjectionMatrix();
  }

  private holdFlat(): void {
    Object.assign(this.controls, { enableRotate: false, zoomToCursor: true, minZoom: 0.2, maxZoom: 40 });
    this.controls.mouseButtons.LEFT = MOUSE.PAN;
    this.controls.touches.ONE = TOUCH.PAN;
  }
}
