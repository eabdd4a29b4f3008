// Figures are painted in order, by integer rules: see scene.Figure.
#include "tally.glsl"

flat in int instance;

layout(location = 0) out uint id;
layout(location = 1) out uint color;

const int SUBPIXELS = 4;

bool covers(Figure f, ivec2 pixel) {
    // Inside the rectangle, the products below fit 32 bits.
    if (any(lessThan(pixel, f.rect.xy)) || any(greaterThanEqual(pixel, f.rect.zw))) return false;
    ivec4 x = f.x - pixel.x * SUBPIXELS, y = f.y - pixel.y * SUBPIXELS;
    if (f.radius >= 0) return x.x * x.x + y.x * y.x <= f.radius * f.radius;
    ivec4 sides = x * y.yzwx - y * x.yzwx;
    bool hasHeight = f.y != f.y.yzwx;
    return hasHeight && (all(greaterThanEqual(sides, ivec4(0))) || all(lessThanEqual(sides, ivec4(0))));
}

void main() {
    Figure f = figureAt(instance);
    ivec2 pixel = ivec2(gl_FragCoord.xy) - inImage(f.frame, ivec2(0));
    if (!covers(f, pixel)) discard;
    countUnoccluded(f.frame, f.id, pixel);
    bool inner = covers(f, pixel + ivec2(1, 0)) && covers(f, pixel - ivec2(1, 0)) && covers(f, pixel + ivec2(0, 1)) && covers(f, pixel - ivec2(0, 1));
    id = uint(f.id);
    color = inner || f.outlined == 0 ? uint(f.fill) : 0u;
}
