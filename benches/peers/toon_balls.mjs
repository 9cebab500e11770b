// A glTF of nine balls, each of which shows one part of MToon 1.0.
import zlib from 'node:zlib';
import * as THREE from 'three';

// three.js reads a texture in one colour space only, so each picture is there as colour and again as data.
const [STRIPES, SPOT, STRIPES_DATA, SPOT_DATA] = [0, 1, 2, 3].map(index => ({ index }));
const OUTLINE = { outlineWidthMode: 'worldCoordinates', outlineWidthFactor: 0.04, outlineColorFactor: [0.1, 0.6, 0.2] };
const TOONS = [
  [{}],
  [{ shadingToonyFactor: 0.2, shadingShiftFactor: -0.3 }],
  [{ shadingShiftTexture: { ...STRIPES_DATA, scale: -0.6 }, shadeMultiplyTexture: SPOT }],
  [{ matcapTexture: SPOT, matcapFactor: [0.6, 0.6, 0.3] }],
  [{ parametricRimColorFactor: [0, 0.8, 0.8], parametricRimFresnelPowerFactor: 2, parametricRimLiftFactor: 0.1, rimMultiplyTexture: STRIPES }],
  [{ ...OUTLINE, outlineLightingMixFactor: 0 }, { emissiveFactor: [0, 0.2, 0.4], emissiveTexture: STRIPES }],
  [{ ...OUTLINE, outlineWidthMultiplyTexture: SPOT_DATA }],
  [{}, { alphaMode: 'MASK', doubleSided: true }, { baseColorTexture: STRIPES }],
  [{ transparentWithZWrite: true }, { alphaMode: 'BLEND' }, { baseColorFactor: [0.3, 0.5, 0.9, 0.6] }],
];

// A grey picture with alpha, from a function of U and V.
function png(shade) {
  const side = 64;
  const row = y => [0, ...Array.from({ length: side }, (_, x) => shade(x / side, y / side).map(part => 255 * part)).flat()];
  const word = number => Buffer.from([24, 16, 8, 0].map(shift => number >>> shift));
  const chunk = (kind, data) => {
    const body = Buffer.concat([Buffer.from(kind), data]);
    return Buffer.concat([word(data.length), body, word(zlib.crc32(body))]);
  };
  const header = Buffer.concat([word(side), word(side), Buffer.from([8, 4, 0, 0, 0])]);
  const pixels = zlib.deflateSync(Buffer.from(Array.from({ length: side }, (_, y) => row(y)).flat()));
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), chunk('IHDR', header), chunk('IDAT', pixels), chunk('IEND', Buffer.alloc(0))]);
}

export function balls() {
  const ball = new THREE.SphereGeometry(0.4, 48, 32);
  const arrays = [ball.attributes.position, ball.attributes.normal, ball.attributes.uv, ball.index];
  const uri = (kind, bytes) => `data:${kind};base64,${Buffer.from(bytes).toString('base64')}`;
  const stripes = png((u, v) => Array(2).fill(0.5 + 0.5 * Math.sin(2 * Math.PI * (3 * u + 2 * v))));
  const spot = png((u, v) => [Math.max(0, 1 - 2 * Math.hypot(u - 0.35, v - 0.3)), 1]);
  const material = ([toon, more, pbr]) => ({
    ...more,
    pbrMetallicRoughness: { baseColorFactor: [0.7, 0.4, 0.3, 1], ...pbr },
    extensions: { VRMC_materials_mtoon: { specVersion: '1.0', shadeColorFactor: [0.3, 0.1, 0.3], ...toon } },
  });
  return JSON.stringify({
    asset: { version: '2.0' },
    extensionsUsed: ['VRMC_materials_mtoon'],
    scenes: [{ nodes: TOONS.map((_, node) => node) }],
    nodes: TOONS.map((_, mesh) => ({ mesh, translation: [(mesh % 3) - 1, 3 - Math.floor(mesh / 3), 0] })),
    meshes: TOONS.map((_, index) => ({ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, indices: 3, material: index }] })),
    materials: TOONS.map(material),
    textures: [0, 1].flatMap(sampler => [0, 1].map(source => ({ source, sampler }))),
    samplers: [{}, {}],
    images: [stripes, spot].map(bytes => ({ uri: uri('image/png', bytes) })),
    buffers: arrays.map(({ array }) => ({ byteLength: array.byteLength, uri: uri('application/octet-stream', array.buffer) })),
    bufferViews: arrays.map(({ array }, buffer) => ({ buffer, byteLength: array.byteLength })),
    accessors: arrays.map(({ count, itemSize }, bufferView) => ({
      bufferView,
      count,
      componentType: itemSize === 1 ? 5123 : 5126,
      type: itemSize === 1 ? 'SCALAR' : `VEC${itemSize}`,
      ...(bufferView === 0 && { min: [-0.4, -0.4, -0.4], max: [0.4, 0.4, 0.4] }),
    })),
  });
}
