/** Reads single tensors from a safetensors file: a JSON header of offsets, then raw little-endian numbers. */
import { closeSync, fstatSync, openSync, readSync } from "node:fs";

type Tensor = { shape: number[]; values: Float32Array };
type TensorHeader = { dtype: string; shape: number[]; data_offsets: [number, number] };

const DECODERS: Record<string, (bytes: ArrayBuffer) => Float32Array> = {
  F32: (bytes) => new Float32Array(bytes),
  F64: (bytes) => new Float32Array(new Float64Array(bytes)),
  F16: (bytes) => fromHalves(new Uint16Array(bytes)),
  BF16: (bytes) => new Float32Array(Uint32Array.from(new Uint16Array(bytes), (bits) => bits << 16).buffer),
  I8: (bytes) => new Float32Array(new Int8Array(bytes)),
  I32: (bytes) => new Float32Array(new Int32Array(bytes)),
  I64: (bytes) => Float32Array.from(new BigInt64Array(bytes), Number),
};

/** The first tensor whose name matches, if any. Throws a `SyntaxError` if the file is damaged. */
export function readTensor(path: string, name: RegExp): Tensor | undefined {
  const file = openSync(path, "r");
  try {
    const headerBytes = Number(new DataView(readBytes(file, 0, 8)).getBigUint64(0, true));
    const header = JSON.parse(new TextDecoder().decode(readBytes(file, 8, headerBytes))) as Record<
      string,
      TensorHeader
    >;
    const entry = Object.entries(header).find(([each]) => name.test(each))?.[1];
    if (!entry) return undefined;
    const decode = DECODERS[entry.dtype];
    if (!decode) throw new Error(`its numbers are of the type ${entry.dtype}`);
    const [start, end] = entry.data_offsets;
    return { shape: entry.shape, values: decode(readBytes(file, 8 + headerBytes + start, end - start)) };
  } finally {
    closeSync(file);
  }
}

function readBytes(file: number, position: number, length: number): ArrayBuffer {
  if (position + length > fstatSync(file).size) throw new SyntaxError("the file is cut short");
  const bytes = new Uint8Array(length);
  readSync(file, bytes, 0, length, position);
  return bytes.buffer;
}

function fromHalves(halves: Uint16Array): Float32Array {
  const table = Float32Array.from({ length: 2 ** 16 }, (_, bits) => {
    const exponent = (bits >> 10) & 31;
    const fraction = (bits & 1023) / 1024;
    return (bits >> 15 ? -1 : 1) * (exponent === 0 ? 2 ** -14 * fraction : 2 ** (exponent - 15) * (1 + fraction));
  });
  const values = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) values[i] = table[halves[i] as number] as number;
  return values;
}
