import { element, setText } from "../dom";
import { count } from "../format";
import { Notice } from "../ui/notices";
import type { Visit } from "./visit";

function troubleOf({ player, error }: Visit): string {
  if (player.state === "failed") return `The run failed: ${error}`;
  return player.state === "deleted" ? "This session was deleted." : "";
}

function remarkOf({ player, isDrawn, picture }: Visit): string {
  if (player.state === "queued") return "Waiting for the daemon to have room.";
  const isGlimpse = player.isPlaying && picture.canvas.dataset.frame !== undefined;
  return isDrawn || isGlimpse ? "" : "The job did not record what is needed to draw this frame.";
}

function paceOf({ player, speedometer: { speed }, shown }: Visit): string {
  const particles = shown?.stats.liquid.particles;
  const parts = [
    particles ? `${count(particles)} particles` : "",
    player.state === "running" && speed ? `${speed >= 10 ? count(speed) : speed.toPrecision(2)}× real time` : "",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** The place of a session's picture, and the words over it. */
export class Screen {
  private readonly notice = new Notice();
  private readonly remark = element("p", "remark", "Connecting…");
  private readonly pace = element("p", "pace");
  readonly root = element("div", "screen", element("div", "messages", this.notice.root, this.remark), this.pace);

  follow(visit: Visit): void {
    this.root.prepend(visit.picture.root);
    visit.addEventListener("change", () => {
      if (troubleOf(visit)) this.notice.show(troubleOf(visit));
      setText(this.remark, remarkOf(visit));
      setText(this.pace, paceOf(visit));
    });
  }

  fail(error: unknown): void {
    this.notice.show(error);
    setText(this.remark, "");
  }
}
