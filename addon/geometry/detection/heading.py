"""Decides which end is the front. Each cue gives log odds that it is the end at +Y of the stance's frame."""

import numpy as np

from ..detected import Layout
from .arrays import Floats
from .body import Body
from .discs import Disc
from .labels import label_cues
from .model import Model
from .outline import outline_cues
from .stance import Stance


def forward_cues(
    model: Model, stance: Stance, body: Body, layout: Layout, discs: list[Disc], steering_wheel: Disc | None
) -> dict[str, float]:
    cues = {"usual axes": usual_axes(stance.frame), **label_cues(model, stance, body)}
    weight = 0.4 if layout == Layout.TRACKED else 1  # a hull has no bonnet and no glass
    cues |= {name: weight * odds for name, odds in outline_cues(model, stance.frame, body, layout).items()}
    if steering_wheel:
        cues["steering wheel"] = _steering_wheel(stance, body, steering_wheel)
    if layout == Layout.TRACKED:
        cues["gun"] = _gun(body)
    else:
        cues |= _wheel_cues(stance, body)
        cues["forks"] = _forks(stance, body)
        cues["spare wheel"] = _spare(stance, body, discs)
    return {name: float(odds) for name, odds in cues.items() if abs(odds) > 0.005}


def facing(stance: Stance, cues: dict[str, float], flip: bool) -> tuple[Floats, dict[str, float]]:
    """Forward, and what each cue says for it."""
    sign = 1 if (sum(cues.values()) > 0) != flip else -1
    return stance.frame[1] * sign + 0.0, {name: float(odds * sign) for name, odds in cues.items()}


def usual_axes(frame: Floats) -> float:
    """Models mostly face -Y when Z is up, and -Z when they came in on their nose."""
    _, along, up = frame
    if up[2] > 0.999 and abs(along[1]) > 0.999:
        return float(-0.6 * along[1])
    return float(-0.3 * along[2]) if abs(along[2]) > 0.999 else 0.0


def _steering_wheel(stance: Stance, body: Body, wheel: Disc) -> float:
    """The column rises towards the driver, who sits behind it."""
    _, along, rise = stance.frame @ wheel.axis
    place = body.lengthwise(stance.local(wheel.centre)[1])
    return float(-5 * np.sign(along) * min(rise / 0.15, 1) + 1.5 * np.tanh(place / 0.2))


def _wheel_cues(stance: Stance, body: Body) -> dict[str, float]:
    rows = []
    for axle in stance.axles:
        wheels = [stance.wheels[index] for index in axle]
        axes = np.array([stance.frame @ wheel.axis for wheel in wheels])
        steer = np.mean(axes[:, 1] / axes[:, 0])  # toe cancels between the two sides
        sizes = np.mean([(wheel.radius, wheel.width) for wheel in wheels], axis=0)
        rows.append((stance.local(wheels[0].centre)[1], abs(steer), *sizes, len(axle)))
    y, steer, radius, width, count = np.array(sorted(rows)).T
    # Loads and boots reach out behind. What reaches out low down is as likely a nose or a wing.
    upper = np.r_[body.samples[body.samples[:, 2] > 2 * radius.max(), 1], y]
    overhangs = (y[0] - upper.min()) - (upper.max() - y[-1])
    # The driven, loaded end has duals, or wider or taller tyres. A motorcycle's taller wheel is its front.
    larger = np.log((width[0] + 1e-3 * radius[0]) / (width[-1] + 1e-3 * radius[0])) / 0.4
    larger += np.log(radius[0] / radius[-1]) * (4 if count.max() > 1 else -1)
    return {
        "steered wheels": 4
        * np.tanh(max(abs(steer[-1] - steer[0]) - 0.02, 0) / 0.08)
        * np.sign(steer[-1] - steer[0]),
        "larger tyres": 3 * np.tanh(larger),
        "tandem axles": 2 * np.tanh(((y[0] + y[-1]) / 2 - y.mean()) / (y[-1] - y[0]) / 0.06),
        "single wheel": 0.5 * (count[0] - count[-1]),
        "overhangs": 0.8 * np.tanh(overhangs / body.size[1] / 0.1),
    }


def _spare(stance: Stance, body: Body, discs: list[Disc]) -> float:
    """A wheel that is off the road and not side-on is carried at the back, surely so if it is upright."""
    places = [
        body.lengthwise(stance.local(disc.centre)[1]) * (1 - 0.7 * abs(disc.axis @ stance.frame[2]))
        for disc in discs
        if abs(disc.axis @ stance.frame[0]) < 0.5
        and any(
            abs(disc.radius / wheel.radius - 1) < 0.2 and 0.5 * wheel.width < disc.width < 1.3 * wheel.width
            for wheel in stance.wheels
        )
    ]
    return float(-2 * np.tanh(np.mean(places) / 0.5)) if places and stance.pairs() else 0.0


def _forks(stance: Stance, body: Body) -> float:
    """Flat prongs, one to each side, lead a tall vehicle. They outvote its larger front tyres.

    Prongs at the very top are handles to push it by.
    """
    width, length, height = body.size
    if height < 0.45 * length:
        return 0.0
    hubs = body.lengthwise(stance.local(np.array([wheel.centre for wheel in stance.wheels]))[:, 1])
    along = body.lengthwise(body.samples[:, 1])
    for end in (-1, 1):
        x, _, z = body.samples[end * along > 0.65].T
        if len(x) < 10 or (end * hubs).max() > 0.5 or np.ptp(z) > 0.06 * height or z.min() > 0.8 * height:
            continue
        if x.min() < 0 < x.max() and np.abs(x).min() > 0.05 * width:
            return 8.0 * end
    return 0.0


def _gun(body: Body) -> float:
    """A long thin piece above the hull points forwards, away from the turret."""
    size, middle = body.high - body.low, (body.high + body.low) / 2
    is_gun = (
        (size[:, 1] > 4 * size[:, 0]) & (size[:, 1] > 2 * size[:, 2]) & (size[:, 1] > 0.15 * body.size[1])
    )
    is_gun &= (np.abs(middle[:, 0]) < 0.2 * body.size[0]) & (middle[:, 2] > np.median(body.samples[:, 2]))
    if not is_gun.any():
        return 0.0
    gun = np.argmax(size[:, 1] * is_gun)
    x, y, z = body.samples.T
    is_turret = (z >= body.low[gun, 2]) & (
        (np.abs(x - middle[gun, 0]) > size[gun, 0]) | (z > body.high[gun, 2])
    )
    turret = y[is_turret] if is_turret.any() else y
    return float(
        3 * np.tanh((middle[gun, 1] - np.quantile(turret, (0.05, 0.95)).mean()) / size[gun, 1] / 0.3)
    )
