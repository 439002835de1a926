"""Just enough SVG for this course's still figures, in light and dark."""

from html import escape

WIDTH = 420  # Narrow, so that the text can still be read on a phone.
LEFT, RIGHT, TOP, BOTTOM = 50, 14, 14, 46

# The background keeps a figure legible where a browser ignores an image's dark colours.
STYLE = """
svg{--paper:#fbfaf7;--ink:#1f262d;--muted:#5a636c;--rule:#e6e3db;
--blue:#25649a;--orange:#b04f08;--green:#1c7355;
font:14px "Source Sans 3","Segoe UI",Helvetica,Arial,sans-serif;color:var(--ink)}
@media (prefers-color-scheme:dark){svg{--paper:#171c21;--ink:#e6e4de;--muted:#a3adb6;
--rule:#2c353d;--blue:#86b9e2;--orange:#f2a865;--green:#7fcfae}}
path{fill:none;stroke:currentColor;stroke-width:1.2;stroke-linejoin:round}
circle,rect,text,polygon{fill:currentColor}
text{stroke:var(--paper);stroke-width:4;stroke-linejoin:round;paint-order:stroke}
.paper{color:var(--paper)}.grid{color:var(--rule)}.muted{color:var(--muted)}
.blue{color:var(--blue)}.orange{color:var(--orange)}.green{color:var(--green)}
.thick{stroke-width:2.4}.dashed{stroke-dasharray:6 4}.dotted{stroke-dasharray:2 4}
.hollow{fill:var(--paper);stroke:currentColor;stroke-width:1.6}.bold{font-weight:600}
"""


def french(value, digits=None):
    text = f"{value:g}" if digits is None else f"{value:.{digits}f}"
    return text.replace(".", ",").replace("-", "−")


class Chart:
    """Without a `height`, both axes have the same scale, so that angles are true."""

    def __init__(self, title, x, y, height=None):
        self.title, self.x, self.y, self.marks = title, x, y, []
        self.x_scale = (WIDTH - LEFT - RIGHT) / (x[1] - x[0])
        self.y_scale = height / (y[1] - y[0]) if height else self.x_scale
        self.height = round(TOP + BOTTOM + self.y_scale * (y[1] - y[0]))

    def pixel(self, point):
        return complex(
            LEFT + (point[0] - self.x[0]) * self.x_scale,
            TOP + (self.y[1] - point[1]) * self.y_scale,
        )

    def axes(self, x_name, x_ticks, y_name, y_ticks, *, verticals=True):
        (left, right), (bottom, top) = self.x, self.y
        for x in x_ticks:
            if verticals:
                self.path([(x, bottom), (x, top)], "grid")
            self.text((x, bottom), french(x), "muted", dy=18)
        for y in y_ticks:
            self.path([(left, y), (right, y)], "grid")
            self.text((left, y), french(y), "muted", dx=-7, dy=5, anchor="end")
        self.path([(left, top), (left, bottom), (right, bottom)], "muted")
        self.text(((left + right) / 2, bottom), x_name, "muted", dy=39)
        middle = self.pixel((left, (bottom + top) / 2)).imag
        self.marks.append(
            f'<text class="muted" text-anchor="middle" transform="translate(14 {middle:.1f}) '
            f'rotate(-90)">{escape(y_name)}</text>'
        )

    def path(self, points, style=""):
        self.marks.append(f'<path class="{style}" d="M{_pairs(map(self.pixel, points))}"/>')

    def line(self, through, direction, style):
        """Across the whole chart."""
        spans = [
            sorted((edge - start) / step for edge in edges)
            for edges, start, step in zip((self.x, self.y), through, direction, strict=True)
            if step
        ]
        ends = max(span[0] for span in spans), min(span[1] for span in spans)
        self.path([through + end * direction for end in ends], style)

    def arrow(self, start, end, style):
        tail, tip = self.pixel(start), self.pixel(end)
        along = (tip - tail) / abs(tip - tail)
        head = [tip, tip - along * (11 + 4.5j), tip - along * (11 - 4.5j)]
        self.marks.append(f'<path class="thick {style}" d="M{_pairs([tail, tip - 9 * along])}"/>')
        self.marks.append(f'<polygon class="{style}" points="{_pairs(head)}"/>')

    def dots(self, points, style="", radius=4):
        for at in map(self.pixel, points):
            centre = f'cx="{at.real:.1f}" cy="{at.imag:.1f}"'
            self.marks.append(f'<circle class="{style}" {centre} r="{radius}"/>')

    def bar(self, x, value, style):
        corners = [(x - 0.3, 0), (x - 0.3, value), (x + 0.3, value), (x + 0.3, 0)]
        self.marks.append(f'<polygon class="{style}" points="{_pairs(map(self.pixel, corners))}"/>')

    def text(self, point, words, style="", *, dx=0, dy=0, anchor="middle"):
        at = self.pixel(point) + complex(dx, dy)
        place = f'x="{at.real:.1f}" y="{at.imag:.1f}" text-anchor="{anchor}"'
        self.marks.append(f'<text class="{style}" {place}>{escape(words)}</text>')

    def svg(self):
        size = f'width="{WIDTH * 8 // 7}" height="{self.height * 8 // 7}"'
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {self.height}" {size}>',
            f"<title>{escape(self.title)}</title>",
            f"<style>{STYLE}</style>",
            f'<rect class="paper" width="{WIDTH}" height="{self.height}" rx="6"/>',
            *self.marks,
            "</svg>\n",
        ]
        return "\n".join(lines)


def _pairs(pixels):
    return " ".join(f"{at.real:.1f},{at.imag:.1f}" for at in pixels)
