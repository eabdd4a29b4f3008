// Shading one sample. With OPEN_GROUND it hits no object; with BACKDROP none is near, either.
#include "light.glsl"
#include "pattern.glsl"
#include "shadow.glsl"
#include "texture.glsl"
#include "tiles.glsl"

layout(binding = 2) uniform usamplerBuffer tileLists;

// List is some objects of a frame: a tile's list from start, or if start < 0 the IDs from -start on.
struct List {
    int start, count;
};

List listOf(View view, int tile, int which) {
    int count = int(texelFetch(tileLists, tileRecord(tile) + 1 + which).x);
    return count > batch.listCapacity ? List(-1, view.objects) : List(listStart(tile, which), count);
}

// entry returns an ID in the low 16 bits, and above them a bit for each light that it may shadow.
int entry(List list, int k) { return list.start < 0 ? (k - list.start) | 0xf0000 : int(texelFetch(tileLists, list.start + k).x); }

void trace(Object o, inout Sample s) {
    int triangle;
    float t = hit(o, s.origin, s.direction, s.t, triangle);
    if (t < s.t) {
        s.t = t;
        s.id = o.id;
        s.triangle = triangle;
    }
}

// resolve gives a sample the surface of what it hit.
void resolve(View view, inout Sample s) {
    s.position = s.origin + s.direction * (s.t < MISS ? s.t : 0.0);
#ifndef OPEN_GROUND
    if (s.id <= 0) return;
    Object o = objectOf(view, s.id);
    surface(o, s);
#ifdef PATTERNS
    if (o.pattern != 0) decorate(view, o, s);
#endif
#ifdef MESHES
    if (o.shape == MODEL) meshSurface(view, o, s);
#endif
#endif
}

// light returns the colour of a sample that has been traced.
vec3 light(View view, int frame, inout Sample s, List darkeners, List shadowers) {
    resolve(view, s);
#if !defined(DRAFT) && !defined(BACKDROP)
    for (int i = 0; i < darkeners.count; i++) occlude(objectOf(view, entry(darkeners, i) & 0xffff), s);
#endif
    vec3 color = ambient(view, s);
    int k = 0;
#ifndef BACKDROP
    for (; k < SHADOW_LIGHTS; k++) {
        Light lamp = lightOf(frame, k);
        Beam beam = faceLight(lamp, s);
        for (int i = 0; i < shadowers.count && beam.lit > 0.0; i++) {
            int listed = entry(shadowers, i);
            Object o = objectOf(view, listed & 0xffff);
            if (((listed >> (16 + k)) & o.shadows) != 0) beam.lit *= 1.0 - shadow(o, s, beam.toLight, beam.spread, beam.distance);
        }
        color += illuminate(lamp, beam, s);
    }
#endif
    for (; k < LIGHTS; k++) {
        Light lamp = lightOf(frame, k);
        color += illuminate(lamp, faceLight(lamp, s), s);
    }
    return atmosphere(view, s, color);
}

// reflectIn returns what a mirror shows: its neighbours, the ground with its own shadow, and the sky.
vec3 reflectIn(View view, int frame, Sample s) {
    Sample mirrored = bounce(view, s);
    for (ivec4 ids = objectOf(view, s.id).neighbours; ids.x != 0; ids = ivec4(ids.yzw, 0)) trace(objectOf(view, ids.x), mirrored);
    List itself = List(-s.id, 1);
    return mirror(view, s, mirrored.direction, light(view, frame, mirrored, itself, itself));
}

bool isMirror(Sample s) { return s.metallic > MIRROR_METALLIC; }

uint shade(View view, int frame, inout Sample s, List darkeners, List shadowers) {
    vec3 color = light(view, frame, s, darkeners, shadowers);
#ifdef MIRRORS
    if (isMirror(s)) color += reflectIn(view, frame, s);
#endif
    return develop(color, s.face);
}
