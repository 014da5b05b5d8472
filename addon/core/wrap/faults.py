"""The causes for which an outline cannot lie on a target, as `Frame.error` takes them."""

MISSES = "it misses {target}; move it in front of that, with its origin near its lines"
NO_AREA = "the faces of {target} have no area"
NO_SIDE = "{target} has no side that goes round its own Z axis; apply its rotation, or use another wrap"
OVERLAPS = "it overlaps itself round {target}; make it smaller"
TAKEN = "it overlaps another outline on {target} near {place}; move them apart, or combine them as a union"
TOUCHES = "it touches or crosses itself on {target}; make it smaller, or move it a little"
FOLDS = (
    "it folds near {place}, where {target} curves too much to be unfolded; "
    "make it smaller, or lay it on as a label or a projection"
)
TOO_DEEP = "it is deeper than the curve of {target} allows near {place}; make it thinner"
TOO_HIGH = "it is higher than the hollow of {target} allows near {place}; make it thinner"
BREAKS_THROUGH = "it cuts through the wall of {target} near {place}; make it thinner"
RUNS_INTO = "it runs into another part of {target} near {place}; move it, or make it thinner"
TOO_MANY = "it would take too many faces to follow {target}; make it thicker, or simplify either"
ONE_PART = "its colours could not be parted in {target}, so its inlay is one solid that is painted in them"
HANGS_OVER = "a part of it hangs over the edge of {target}, and is cut there"
