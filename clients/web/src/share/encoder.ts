import { ArrayBufferTarget, Muxer } from "mp4-muxer";

/** H.264 plays in the most places, but not every browser can write it. Both levels reach 4K. */
const CODECS = { avc: "avc1.640034", vp9: "vp09.00.51.08" };
const BITS_PER_SECOND = 10e6;
const MOST_SIDE_PIXELS = 2560;
const KEY_FRAME_EVERY = 60;
const MICROSECONDS = 1e6;

type Codec = keyof typeof CODECS;

/** Makes an MP4 of pictures. Each is given its time, so the video is smooth however slowly they are drawn. */
export class Encoder {
  private readonly muxer: Muxer<ArrayBufferTarget>;
  private readonly encoder: VideoEncoder;
  private readonly sheet: OffscreenCanvas;
  private count = 0;
  private failure?: Error;

  /** The video has the shape of `model`, with the even sides that H.264 needs. */
  static async open(model: { width: number; height: number }, fps: number): Promise<Encoder> {
    if (!("VideoEncoder" in globalThis)) {
      throw new Error("To make a video, open the dashboard over HTTPS or at localhost, in a recent browser.");
    }
    const scale = Math.min(MOST_SIDE_PIXELS / Math.max(model.width, model.height), 1);
    const even = (side: number): number => 2 * Math.ceil((scale * side) / 2);
    const form = { width: even(model.width), height: even(model.height), framerate: fps, bitrate: BITS_PER_SECOND };
    for (const codec of Object.keys(CODECS) as Codec[]) {
      const config = { ...form, codec: CODECS[codec] };
      if ((await VideoEncoder.isConfigSupported(config)).supported) return new Encoder(codec, config, fps);
    }
    throw new Error("This browser can write neither H.264 nor VP9 video.");
  }

  private constructor(
    codec: Codec,
    config: VideoEncoderConfig,
    private readonly fps: number,
  ) {
    const { width, height } = config;
    this.sheet = new OffscreenCanvas(width, height);
    this.muxer = new Muxer({
      target: new ArrayBufferTarget(),
      video: { codec, width, height },
      fastStart: "in-memory",
    });
    this.encoder = new VideoEncoder({
      output: (chunk, about) => this.muxer.addVideoChunk(chunk, about),
      error: (error) => {
        this.failure = new Error(`The browser's video encoder failed: ${error.message}`);
      },
    });
    this.encoder.configure(config);
  }

  /** `time` is in seconds. It is 0 at first, and rises. */
  add(picture: CanvasImageSource, time: number): void {
    if (this.failure) throw this.failure;
    const { sheet } = this;
    sheet.getContext("2d", { alpha: false })?.drawImage(picture, 0, 0, sheet.width, sheet.height);
    const frame = new VideoFrame(sheet, { timestamp: MICROSECONDS * time, duration: MICROSECONDS / this.fps });
    this.encoder.encode(frame, { keyFrame: this.count++ % KEY_FRAME_EVERY === 0 });
    frame.close();
  }

  async finish(): Promise<Blob> {
    if (this.count === 0) throw new Error("There is no video, since no frame was drawn.");
    await this.encoder.flush();
    this.muxer.finalize();
    return new Blob([this.muxer.target.buffer], { type: "video/mp4" });
  }

  dispose(): void {
    if (this.encoder.state !== "closed") this.encoder.close();
  }
}
