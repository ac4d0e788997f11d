import { BufferAttribute, type BufferGeometry, DynamicDrawUsage } from "three";

/** Copies triples into an attribute, whose buffer on the GPU is replaced only when they outgrow it. */
export function setTriples(geometry: BufferGeometry, name: string, values: Float32Array): void {
  let attribute = geometry.getAttribute(name) as BufferAttribute | undefined;
  if (!attribute || attribute.array.length < values.length) {
    geometry.dispose();
    const room = new Float32Array(Math.max(values.length, 2 * (attribute?.array.length ?? 0)));
    attribute = new BufferAttribute(room, 3).setUsage(DynamicDrawUsage);
    geometry.setAttribute(name, attribute);
  }
  attribute.set(values);
  attribute.needsUpdate = true;
}
