import { openSession } from "../addresses";
import { getJson } from "../api/client";
import { createSession, editScene, getWrittenScene } from "../api/routes";
import type { List, Patch } from "../api/types";
import type { Visit } from "../session/visit";
import { complain, tell, warn } from "../ui/notices";
import type { Drag, Hit } from "../view/grab";
import { dragCloth, heldCloths, letGo, withoutDrags } from "./drag";
import { EditQueue } from "./edit-queue";
import { knobsOf } from "./knobs";
import { TouchPanel } from "./touch-panel";

/** Turns sliders and drags into edits of the run. */
export class Touch {
  readonly panel = new TouchPanel(
    (topic, patch) => this.edit(topic, patch),
    () => this.runWithoutEnd(),
    () => this.letGo(),
  );
  private readonly edits: EditQueue;
  private isDragging = false;

  constructor(
    private readonly visit: Visit,
    signal: AbortSignal,
  ) {
    this.edits = new EditQueue(
      (patch) => this.send(patch),
      (error) => visit.player.isOver || complain(error),
      () => this.refresh(),
    );
    visit.addEventListener("change", () => this.refresh());
    getJson<List<{ name: string }>>("v1/materials", signal).then(({ items }) => {
      this.panel.offer(items.map(({ name }) => name));
      this.refresh();
    }, complain);
  }

  private get takesEdits(): boolean {
    return !this.visit.player.isOver && this.visit.session.job === undefined;
  }

  private get advice(): string {
    const { player, scene, session } = this.visit;
    if (session.job !== undefined) return "A job's run takes no changes. Fork it, and change the fork.";
    if (player.isOver) return `This run is over.${player.canSeek ? " Go back and fork it to try something else." : ""}`;
    if (!player.isLive) return "Changes act on the newest frame. Fork to change the run from here.";
    const canDrag = player.state === "running" && Object.keys(scene.cloths ?? {}).length > 0;
    return canDrag ? "Drag the cloth, or move a slider." : "Changes act from the next frame.";
  }

  private refresh(): void {
    const { scene, player, picture, shown, runTime } = this.visit;
    const { isIdle } = this.edits;
    this.panel.show(knobsOf(scene, this.takesEdits ? runTime : (shown?.stats.time ?? runTime)), isIdle);
    this.panel.advise(this.advice, this.takesEdits, isIdle && !this.isDragging && heldCloths(scene).length > 0);
    const canGrab = this.takesEdits && player.isLive && player.state === "running";
    if (picture.viewer) picture.viewer.onGrab = canGrab ? (hit) => this.grab(hit) : undefined;
  }

  /** A scene that the stream has brought meanwhile may be newer than the answer, and is kept. */
  private async send(patch: Patch): Promise<void> {
    const { visit } = this;
    const before = visit.scene;
    const { scene, warnings } = await editScene(visit.session.id, patch);
    if (visit.scene === before) visit.takeScene(scene);
    if (warnings.length > 0) warn(warnings);
  }

  private edit(topic: string, patch: Patch): void {
    this.edits.push(topic, patch);
    this.visit.player.goLive();
  }

  /** A vertex that was taken from its pin would not go back to it. */
  private grab(hit: Hit): Drag | undefined {
    const isFree = this.visit.shown?.integers(`cloths.${hit.cloth}.pin`)[hit.vertex] === -1;
    if (isFree) return this.drag(hit);
    tell("That point is pinned. Take hold of another.");
    return undefined;
  }

  private drag(hit: Hit): Drag {
    const { visit } = this;
    const drag = dragCloth(hit, visit.scene.domain.size.length, () => visit.runTime, this.edits);
    const release = (): void => {
      this.isDragging = false;
      drag.release();
    };
    this.isDragging = true;
    return { ...drag, release };
  }

  private letGo(): void {
    for (const cloth of heldCloths(this.visit.scene)) letGo(cloth, this.edits);
  }

  private async runWithoutEnd(): Promise<void> {
    const scene = withoutDrags(await getWrittenScene(this.visit.session.id));
    delete scene.time?.duration;
    openSession(await createSession(JSON.stringify(scene)));
  }
}
