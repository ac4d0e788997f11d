import type { Box3 } from "three";
import { addAsset, replaceAsset } from "../api/assets";
import { messageOf } from "../api/errors";
import { element, withAttributes } from "../dom";
import { bytes } from "../format";
import { boundsOfMesh, readMeshFile } from "../mesh/mesh-file";
import { button, caption } from "../ui/controls";
import { tell } from "../ui/notices";
import { Strip } from "../ui/strip";
import type { Code } from "./code";
import { assetNameOf, meshAddition, numberedName } from "./meshes";
import type { Role } from "./placement";
import { textOf } from "./scene-file";
import { JsonTree } from "./tree";

/** A file that has been found to be a mesh. */
interface Mesh {
  fileName: string;
  content: Uint8Array<ArrayBuffer>;
  bounds: Box3;
}

/** Takes files that are dropped or picked: a mesh is uploaded, and JSON replaces the text. */
export class Uploads {
  readonly list = element("ul", "strips");
  readonly picker: HTMLElement;

  constructor(
    private readonly code: Code,
    private readonly uploaded: () => void,
  ) {
    const input = withAttributes(element("input", ""), { type: "file", multiple: "", hidden: "" });
    input.accept = ".obj,.stl,.ply,.json";
    input.onchange = () => {
      this.take([...(input.files ?? [])]);
      input.value = "";
    };
    const open = button("plain", () => input.click(), ...caption("upload", "Open file"));
    open.title = "An OBJ, STL or PLY mesh, or a scene's JSON. You can also drop one on the page.";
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
      const strip = new Strip(this.list);
      strip.say([`Reading ${file.name}…`]);
      const taken = /\.json$/i.test(file.name) ? this.openScene(file, strip) : this.upload(file, strip);
      taken.catch((error: unknown) => strip.fail(`${file.name}: ${messageOf(error)}`));
    }
  }

  private async openScene(file: File, strip: Strip): Promise<void> {
    this.code.replace(await textOf(file));
    strip.remove();
    tell(`Opened ${file.name}. Undo brings back what was here, and any changes are under Drafts.`);
  }

  private async upload(file: File, strip: Strip): Promise<void> {
    const content = await readMeshFile(file);
    const mesh = { fileName: file.name, content, bounds: boundsOfMesh(content) };
    const asset = assetNameOf(file.name);
    if (await addAsset(asset, content)) this.offerRoles(mesh, asset, strip);
    else this.askToReplace(mesh, asset, strip);
  }

  private askToReplace(mesh: Mesh, asset: string, strip: Strip): void {
    const keepBoth = async (): Promise<void> => {
      let number = 2;
      while (!(await addAsset(numberedName(asset, number), mesh.content))) number++;
      this.offerRoles(mesh, numberedName(asset, number), strip);
    };
    const replace = async (): Promise<void> => {
      await replaceAsset(asset, mesh.content);
      this.offerRoles(mesh, asset, strip);
    };
    strip.say(
      ["The daemon has a different ", element("code", "", asset), ", which other scenes may use."],
      button("", keepBoth, "Keep both"),
      button("danger", replace, "Replace it"),
    );
  }

  private offerRoles({ fileName, content, bounds }: Mesh, asset: string, strip: Strip): void {
    const add = (role: Role): void => {
      const { insert, isMoved, ...span } = meshAddition(new JsonTree(this.code.text), role, fileName, bounds, asset);
      this.code.replace(insert, span);
      strip.remove();
      if (isMoved) tell("It lay outside the domain, so it has a scale and an offset that bring it in.");
    };
    strip.say(
      ["Uploaded ", element("code", "", asset), ` (${bytes(content.length)})`],
      button("", () => add("obstacles"), "Add as obstacle"),
      button("", () => add("cloths"), "Add as cloth"),
    );
    this.uploaded();
  }
}
