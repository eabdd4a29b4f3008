#include "surface.glsl"

#ifdef PATTERNS
// In each pattern, p is the place on the surface and d is a pixel's footprint there.
const int WOOD = 1, PLANKS = 2, TILES = 3, PLASTER = 4;

float hash(ivec2 cell) {
    uint h = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca77u;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    return float(h >> 8) / 16777216.0;
}

float noise(vec2 p, float footprint) {
    ivec2 cell = ivec2(floor(p));
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    float value = mix(mix(hash(cell), hash(cell + ivec2(1, 0)), t.x), mix(hash(cell + ivec2(0, 1)), hash(cell + 1), t.x), t.y);
    return (value - 0.5) * saturate(1.6 - 1.8 * footprint);
}

float joint(float u, float width, float footprint) {
    footprint = max(1.5 * footprint, 0.3 * width);
    float from = u + 0.5 * (width - footprint), to = u + 0.5 * (width + footprint);
    return ((floor(to) - floor(from)) * width + min(fract(to), width) - min(fract(from), width)) / footprint;
}

float grain(vec2 p, vec2 d) {
    float sway = noise(p * vec2(0.07, 0.3), max(d.x * 0.07, d.y * 0.3));
    float bands = noise(vec2(p.x * 0.035, p.y + 3.0 * sway), max(d.x * 0.035, d.y));
    float fibres = noise(vec2(p.x * 0.22, 4.3 * p.y + 9.0 * sway), max(d.x * 0.22, 4.3 * d.y));
    return saturate(0.42 + 0.35 * sway + 0.6 * bands + 0.4 * fibres);
}

vec3 wood(Object o, vec2 p, vec2 d) { return mix(o.color, o.accent, grain(p, d)); }

vec3 planks(Object o, vec2 p, vec2 d) {
    const float boardLength = 9.0, bands = 5.0, gap = 0.022;
    float row = floor(p.y), along = p.x / boardLength + hash(ivec2(row, 71));
    float board = hash(ivec2(floor(along), row));
    float inner = saturate((0.5 - abs(p.y - row - 0.5)) / max(d.y, TINY)) * saturate((0.5 - abs(fract(along) - 0.5)) * boardLength / max(d.x, TINY));
    float accent = mix(0.42, grain(p * bands + vec2(300.0, 40.0) * board, d * bands), inner);
    float seam = max(joint(p.y, gap, d.y), joint(along, gap / boardLength, d.x / boardLength));
    return mix(o.color, o.accent, accent) * (1.0 + 0.36 * (board - 0.5) * inner) * (1.0 - 0.65 * seam);
}

vec3 tile(Object o, vec2 p, vec2 d) {
    const float gap = 0.022;
    float tone = hash(ivec2(floor(p))), footprint = max(d.x, d.y);
    float mottle = 0.1 * (tone - 0.5) * saturate(1.0 - 2.0 * footprint) + 0.08 * noise(3.0 * p + vec2(50.0 * tone, 0.0), 3.0 * footprint);
    return mix(o.accent, o.color * (1.0 + mottle), (1.0 - joint(p.x, gap, d.x)) * (1.0 - joint(p.y, gap, d.y)));
}

vec3 plaster(Object o, vec2 p, vec2 d) {
    float footprint = max(d.x, d.y);
    float clouds = 0.55 * noise(mat2(0.8, -0.6, 0.6, 0.8) * p, footprint) + 0.35 * noise(mat2(3.3, 1.7, -1.7, 3.3) * p, 3.7 * footprint);
    return mix(o.color, o.accent, 0.5 + clouds);
}

// decorate replaces a sample's albedo with the object's pattern, laid along the side that it is on.
void decorate(View view, Object o, inout Sample s) {
    vec3 place = (toLocal(o, s.position - o.center) + o.half_) / o.scale;
    vec3 normal = toLocal(o, s.normal), direction = toLocal(o, s.direction);
    vec3 slide = direction / nonzero(dot(normal, direction));
    vec3 right = toLocal(o, view.right), down = toLocal(o, view.down);
    vec3 footprint = max(abs(right - slide * dot(normal, right)), abs(down - slide * dot(normal, down)));
    footprint = min(footprint * (s.t * s.blur / o.scale), 1e3);

    vec3 n = abs(normal);
    int side = n.y > n.z && n.y >= n.x ? 1 : n.x > n.z ? 2 : 0;
    vec2 p = side == 1 ? place.xz : side == 2 ? place.yz : place.xy;
    vec2 d = side == 1 ? footprint.xz : side == 2 ? footprint.yz : footprint.xy;
    s.face = faceOf(o, side) | PATTERNED;
    if (o.pattern == WOOD) s.albedo = wood(o, p, d);
    if (o.pattern == PLANKS) s.albedo = planks(o, p, d);
    if (o.pattern == TILES) s.albedo = tile(o, p, d);
    if (o.pattern == PLASTER) s.albedo = plaster(o, p, d);
}
#endif
