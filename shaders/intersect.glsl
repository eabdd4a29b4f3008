#include "layout.glsl"
#include "math.glsl"

const float NEAREST = 1e-4;
const float GROUND_BIAS = 1.00001;
const float HAZE_DEPTH = 62.5, HAZE_DIP = 0.02;
const int SETTLE_STEPS = 5;
const float SETTLE_TOLERANCE = 2e-3;

#ifdef TURNS
vec3 toLocal(Object o, vec3 v) { return vec3(dot(o.axisX, v), dot(o.axisY, v), dot(o.axisZ, v)); }
vec3 toWorld(Object o, vec3 v) { return o.axisX * v.x + o.axisY * v.y + o.axisZ * v.z; }
#else
vec3 toLocal(Object o, vec3 v) { return v; }
vec3 toWorld(Object o, vec3 v) { return v; }
#endif

vec3 rayThrough(View view, vec2 at) {
    return view.forward + view.down * (at.y - view.centerY) + view.right * (at.x - view.centerX);
}

float groundHit(View view, vec3 origin, vec3 direction) {
    float t = origin.z / max(-direction.z, TINY);
    vec2 reach = abs(origin.xy + t * direction.xy);
    return origin.z > 0.0 && direction.z < 0.0 && max(reach.x, reach.y) < view.groundHalf ? t * GROUND_BIAS : MISS;
}

// slabs returns where a line enters (x) and leaves (y) a box around the origin.
vec2 slabs(vec3 origin, vec3 direction, vec3 half_) {
    vec3 pace = inverse3(direction), middle = origin * pace, width = half_ * abs(pace);
    return vec2(-smallest(middle + width), smallest(width - middle));
}

// quadric narrows a stretch of a line to the part inside the object's sphere, cone or cylinder.
vec2 quadric(Object o, vec3 origin, vec3 d, vec2 stretch) {
    float start = max(stretch.x, 0.0);
    vec3 p = origin + d * start;
    float radius = o.radius + o.slope * p.z, widening = o.slope * d.z;
    float a = nonzero(dot(d.xy, d.xy) + o.bulge * d.z * d.z - widening * widening);
    float b = dot(p.xy, d.xy) + o.bulge * p.z * d.z - widening * radius;
    float c = dot(p.xy, p.xy) + o.bulge * p.z * p.z - radius * radius;
    float discriminant = b * b - a * c, root = sqrt(max(discriminant, 0.0));
    float q = nonzero(b < 0.0 ? root - b : -root - b);
    vec2 roots = start + (b < 0.0 ? vec2(c / q, q / a) : vec2(q / a, c / q));
    roots = vec2(a < 0.0 && widening < 0.0 ? -MISS : roots.x, a < 0.0 && widening > 0.0 ? MISS : roots.y);
    return vec2(discriminant < 0.0 && a > 0.0 ? MISS : max(stretch.x, roots.x), min(stretch.y, roots.y));
}

// fromCore returns the vector to p from the nearest point of the object's core.
vec3 fromCore(Object o, vec3 p) {
    vec3 inside = clamp(p, -o.core, o.core), e = p - inside;
    float beyond = max(1.0 - (o.disc + o.slope * inside.z) * inversesqrt(max(dot(e.xy, e.xy), TINY)), 0.0);
    return vec3(e.xy * beyond, e.z);
}

// settle moves a hit on a sharp shape on to the rounded one, or to MISS, by Newton's method.
float settle(Object o, vec3 origin, vec3 direction, float t) {
    vec3 start = origin + direction * t;
    float moved = 0.0, gap;
    for (int steps = o.rounding > 0.0 ? SETTLE_STEPS : 0;; steps--) {
        vec3 e = fromCore(o, start + direction * moved);
        float distance = length(e), approach = -dot(e, direction);
        gap = distance - o.skin;
        bool onFace = moved == 0.0 && gap <= o.skin * SETTLE_TOLERANCE;
        if (steps == 0 || onFace || approach <= TINY) break;
        moved += min(gap * distance / approach, 1e6);
    }
    return o.rounding == 0.0 || gap <= o.skin * SETTLE_TOLERANCE ? t + moved : MISS;
}

// intersect traces a ray, in the object's frame, to an exact shape. From inside, it finds the far side.
float intersect(Object o, vec3 origin, vec3 direction) {
    vec2 stretch = slabs(origin, direction, o.half_);
    if (o.radius > 0.0 && stretch.x <= stretch.y) stretch = quadric(o, origin, direction, stretch);
    if (stretch.x > stretch.y || stretch.y <= NEAREST) return MISS;
    return stretch.x <= NEAREST ? stretch.y : settle(o, origin, direction, stretch.x);
}
