/** Under 8 frames a second. */
const SLOW_MILLISECONDS = 125;
/** One or two slow draws may be a shader being compiled, or a hidden tab. */
const SLOW_DRAWS = 4;

type Fences = Pick<
  WebGL2RenderingContext,
  | "fenceSync"
  | "deleteSync"
  | "getSyncParameter"
  | "flush"
  | "SYNC_GPU_COMMANDS_COMPLETE"
  | "SYNC_STATUS"
  | "UNSIGNALED"
>;

/** Follows the GPU through each draw, so that draws do not queue up, and tells when it is too slow. */
export class Pace {
  private fence: WebGLSync | null = null;
  private began = 0;
  private slowDraws = 0;

  constructor(private readonly gl: Fences) {}

  get isSlow(): boolean {
    return this.slowDraws >= SLOW_DRAWS;
  }

  /** Call once a draw's commands are sent. Times are in milliseconds. */
  sent(now: number): void {
    const { gl } = this;
    gl.deleteSync(this.fence);
    this.fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.began = now;
    gl.flush();
  }

  /** Call at every paint until it is false. */
  isBusy(now: number): boolean {
    const { gl, fence } = this;
    if (!fence) return false;
    if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return true;
    gl.deleteSync(fence);
    this.fence = null;
    this.slowDraws = now - this.began > SLOW_MILLISECONDS ? this.slowDraws + 1 : 0;
    return false;
  }

  /** Forgets the draws so far. */
  reset(): void {
    this.fence = null;
    this.slowDraws = 0;
  }
}
