import {
  type Box3,
  MathUtils,
  Matrix4,
  MOUSE,
  Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  Spherical,
  TOUCH,
  Vector3,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Scene } from "../api/types";
import { point, type Setting } from "./setting";

/** In 3D, the camera's position and then its target; in 2D, x and y of the middle of the picture and then the zoom. */
export type Pose = number[];

/** A picture of this shape, this many degrees high, is fitted into the canvas: a narrow one crops nothing. */
const FRAME_ASPECT = 1.5;
const FIELD_OF_VIEW = 30;
const HALF_VIEW_TANGENT = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
const MARGIN = 1.1;
const USUAL_DIRECTION = new Vector3(0.5, 0.58, 1).normalize();
/** A pose is rounded to about this many digits of the domain's size. */
const POSE_DIGITS = 4;

/** How far from `aim`, in the usual direction, the camera sees the whole box. */
function fittingDistance({ min, max }: Box3, aim: Vector3): number {
  const toView = new Matrix4().lookAt(USUAL_DIRECTION, new Vector3(), Object3D.DEFAULT_UP).transpose();
  const corners = [min.x, max.x].flatMap((x) =>
    [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z).sub(aim).applyMatrix4(toView))),
  );
  const needed = ({ x, y, z }: Vector3): number =>
    z + (MARGIN * Math.max(Math.abs(x) / FRAME_ASPECT, Math.abs(y))) / HALF_VIEW_TANGENT;
  return Math.max(...corners.map(needed));
}

/** The camera and its controls: orbit, pan and zoom, or in 2D pan and zoom. */
export class CameraRig {
  readonly camera: PerspectiveCamera | OrthographicCamera;
  readonly controls: OrbitControls;
  private readonly size: Vector3;
  private readonly home: Pose;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly setting: Setting,
    view: Scene["view"],
  ) {
    const { box, flat, span } = setting;
    const { position, target } = view?.camera ?? {};
    this.size = box.getSize(new Vector3());
    const aim = target ? point(target) : box.getCenter(new Vector3());
    const fitting = fittingDistance(box, aim);
    const eye = position ? point(position) : aim.clone().addScaledVector(USUAL_DIRECTION, fitting);
    const farthest = 5 * Math.max(fitting, eye.distanceTo(aim));

    this.camera = flat ? new OrthographicCamera() : new PerspectiveCamera();
    this.camera.near = span / 50;
    this.camera.far = flat ? 2 * span : 2 * farthest;
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.minDistance = span / 10;
    this.controls.maxDistance = farthest;
    if (flat) this.holdFlat();
    this.home = flat ? [aim.x, aim.y, 1] : [...eye, ...aim];
    this.reset();
  }

  get pose(): Pose {
    const { camera, controls, setting } = this;
    const decimals = MathUtils.clamp(POSE_DIGITS - Math.round(Math.log10(setting.span)), 2, 20);
    const { target } = controls;
    const exact = setting.flat ? [target.x, target.y, camera.zoom] : [...camera.position, ...target];
    return exact.map((value) => Number(value.toFixed(decimals)));
  }

  /** One that is not a pose of this kind of scene is ignored, since it may come from a URL. */
  set pose(pose: Pose) {
    const { camera, controls, setting } = this;
    if (pose.length !== this.home.length || !pose.every(Number.isFinite)) return;
    if (setting.flat) {
      const [x = 0, y = 0, zoom = 1] = pose;
      controls.target.set(x, y, 0);
      camera.position.set(x, y, setting.span);
      camera.zoom = MathUtils.clamp(zoom, controls.minZoom, controls.maxZoom);
    } else {
      camera.position.fromArray(pose);
      controls.target.fromArray(pose, 3);
    }
    this.moved();
  }

  /** At the target's distance. */
  get metresPerPixel(): number {
    return this.viewHeight / this.canvas.clientHeight;
  }

  reset(): void {
    this.pose = this.home;
  }

  /** Radians to the right and up, about the target. */
  orbit(right: number, up: number): void {
    const { position } = this.camera;
    const { target } = this.controls;
    const arm = new Spherical().setFromVector3(position.sub(target));
    position.setFromSpherical(arm.set(arm.radius, arm.phi - up, arm.theta + right).makeSafe()).add(target);
    this.moved();
  }

  /** In heights of the picture. */
  pan(right: number, up: number): void {
    const shift = new Vector3(right, up, 0).multiplyScalar(this.viewHeight).applyQuaternion(this.camera.quaternion);
    this.camera.position.add(shift);
    this.controls.target.add(shift);
    this.moved();
  }

  zoom(factor: number): void {
    const { camera, controls } = this;
    if (this.setting.flat) camera.zoom = MathUtils.clamp(camera.zoom * factor, controls.minZoom, controls.maxZoom);
    else camera.position.lerp(controls.target, 1 - 1 / factor);
    this.moved();
  }

  fit(aspect: number): void {
    const { camera, size } = this;
    if (camera instanceof PerspectiveCamera) {
      camera.aspect = aspect;
      camera.fov = 2 * MathUtils.radToDeg(Math.atan(HALF_VIEW_TANGENT / Math.min(aspect / FRAME_ASPECT, 1)));
    } else {
      camera.top = (MARGIN * Math.max(size.y, size.x / aspect)) / 2;
      camera.bottom = -camera.top;
      camera.right = camera.top * aspect;
      camera.left = -camera.right;
    }
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Metres, at the target's distance. */
  private get viewHeight(): number {
    const { camera, controls } = this;
    if (camera instanceof OrthographicCamera) return (2 * camera.top) / camera.zoom;
    return 2 * Math.tan(MathUtils.degToRad(camera.fov / 2)) * camera.position.distanceTo(controls.target);
  }

  /** The controls tell of a move themselves, but not of a change of zoom alone. */
  private moved(): void {
    if (!this.controls.update()) this.controls.dispatchEvent({ type: "change" });
  }

  private holdFlat(): void {
    Object.assign(this.controls, { enableRotate: false, zoomToCursor: true, minZoom: 0.2, maxZoom: 40 });
    this.controls.mouseButtons.LEFT = MOUSE.PAN;
    this.controls.touches.ONE = TOUCH.PAN;
  }
}
