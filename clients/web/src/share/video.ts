/** Which frames go into a video, and when. */

import type { Visit } from "../session/visit";
import { tell } from "../ui/notices";
import type { Viewer } from "../view/viewer";
import { Encoder } from "./encoder";

const MOST_FPS = 60;
/** The video is held in memory until it is saved. */
const MOST_SECONDS = 180;

/** Shows each frame of the recording in turn, and gives its number. */
async function* recordedFrames(visit: Visit, stride: number): AsyncGenerator<number> {
  const { player } = visit;
  for (let index = 0, last = player.newest; index <= last; index += stride) {
    await player.seek(index);
    if (visit.isDrawn) yield index;
  }
}

async function* liveFrames(visit: Visit, stop: AbortSignal): AsyncGenerator<number> {
  const { player } = visit;
  let wake = (): void => {};
  stop.addEventListener("abort", () => wake());
  visit.addEventListener("change", () => wake(), { signal: stop });
  for (let filmed = -1; !stop.aborted; ) {
    if (player.position > filmed) {
      filmed = player.position;
      yield filmed;
    } else if (player.isOver) return;
    else
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
  }
}

/** Of the whole recording or, if there is none, of the run from now on. Either ends early at `stop`. */
export async function film(
  visit: Visit,
  viewer: Viewer,
  stop: AbortSignal,
  filmed: (seconds: number) => void,
): Promise<Blob> {
  const { player, picture } = visit;
  const fps = player.rate * visit.replayFps;
  const stride = Math.ceil(fps / MOST_FPS);
  const encoder = await Encoder.open(picture.canvas, fps / stride);
  viewer.setLook({}, { insist: true }); // a slow GPU is not to change the look halfway
  try {
    let first: number | undefined;
    for await (const index of player.canSeek ? recordedFrames(visit, stride) : liveFrames(visit, stop)) {
      first ??= index;
      const time = (index - first) / fps;
      if (time > MOST_SECONDS) tell(`A video ends after ${MOST_SECONDS} s.`);
      if (time > MOST_SECONDS || stop.aborted) break;
      const shot = await createImageBitmap(await viewer.snapshot());
      encoder.add(shot, time);
      shot.close();
      filmed(time);
    }
    return await encoder.finish();
  } finally {
    encoder.dispose();
    picture.choose({});
  }
}
