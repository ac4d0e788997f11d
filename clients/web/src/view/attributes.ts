import { BufferAttribute, type BufferGeometry, DynamicDrawUsage } from "three";

/** Copies values into an attribute, whose buffer on the GPU is replaced only when they outgrow it. */
export function setValues(geometry: BufferGeometry, name: string, values: Float32Array, perVertex = 3): void {
  let attribute = geometry.getAttribute(name) as BufferAttribute | undefined;
  if (!attribute || attribute.array.length < values.length) {
    geometry.dispose();
    const room = new Float32Array(Math.max(values.length, 2 * (attribute?.array.length ?? 0)));
    attribute = new BufferAttribute(room, perVertex).setUsage(DynamicDrawUsage);
    geometry.setAttribute(name, attribute);
  }
  attribute.set(values);
  attribute.needsUpdate = true;
}
