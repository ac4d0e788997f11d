import { messageOf } from "../api/errors";
import { putAsset } from "../api/routes";
import { element, withAttributes } from "../dom";
import { bytes } from "../format";
import { button, caption, iconButton } from "../ui/controls";
import { tell } from "../ui/notices";
import type { Code } from "./code";
import { assetNameOf, meshAddition } from "./meshes";
import { boundsOf, type Role } from "./placement";
import { textOf } from "./scene-file";
import { JsonTree } from "./tree";

/** Takes files that are dropped or picked: a mesh is uploaded, and JSON replaces the text. */
export class Uploads {
  readonly list = element("ul", "uploads");
  readonly picker: HTMLElement;

  constructor(
    private readonly code: Code,
    private readonly uploaded: () => void,
  ) {
    const input = withAttributes(element("input", ""), { type: "file", multiple: "", hidden: "" });
    input.accept = ".obj,.stl,.json";
    input.onchange = () => {
      this.take([...(input.files ?? [])]);
      input.value = "";
    };
    const open = button("plain", () => input.click(), ...caption("upload", "Open file"));
    open.title = "An OBJ or STL mesh, or a scene's JSON. You can also drop one on the page.";
    this.picker = element("span", "", open, input);
  }

  /** The listeners capture, or the editor would paste the file's bytes. */
  watchDrops(target: HTMLElement): void {
    const hear = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      target.classList.toggle("dropping", event.type === "dragover");
      if (event.type === "drop") this.take([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) target.addEventListener(type, hear, true);
  }

  private take(files: File[]): void {
    for (const file of files) {
      const words = element("span", "", `Reading ${file.name}…`);
      const dismiss = iconButton("close", "Dismiss", () => row.remove());
      const row = this.list.appendChild(element("li", "", words, dismiss));
      this.read(file, words).catch((error: unknown) => {
        withAttributes(words, { class: "bad", role: "alert" }).textContent = `${file.name}: ${messageOf(error)}`;
      });
    }
  }

  private async read(file: File, words: HTMLElement): Promise<void> {
    if (/\.(obj|stl)$/i.test(file.name)) return this.upload(file, words);
    if (!/\.json$/i.test(file.name)) throw new Error("Drench reads meshes as OBJ or STL, and scenes as JSON.");
    this.code.replace(await textOf(file));
    words.parentElement?.remove();
    tell(`Opened ${file.name}. Undo brings back what was here.`);
  }

  private async upload(file: File, words: HTMLElement): Promise<void> {
    const name = assetNameOf(file.name);
    await putAsset(name, file);
    const bounds = boundsOf(await file.arrayBuffer());
    const add = (role: Role): void => {
      const { insert, isMoved, ...span } = meshAddition(new JsonTree(this.code.text), role, file.name, bounds);
      this.code.replace(insert, span);
      words.parentElement?.remove();
      if (isMoved) tell("It lay outside the domain, so it has a scale and an offset that bring it in.");
    };
    words.replaceChildren("Uploaded ", element("code", "", name), ` (${bytes(file.size)})`);
    words.after(
      button("", () => add("obstacles"), "Add as obstacle"),
      button("", () => add("cloths"), "Add as cloth"),
    );
    this.uploaded();
  }
}
