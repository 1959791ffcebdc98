"""The structure of ELAN files: tiers, and annotations linked to their parents, in order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from lexiseg.formats.records import Document, Span, seconds
from lexiseg.formats.timeline import Timeline
from lexiseg.formats.xml import Element, text_of


@dataclass(eq=False, slots=True)
class Annotation:
    id: str
    value: str
    start: float | None = None  # its own, or that of what it refers to
    end: float | None = None
    parent: Annotation | None = None

    @property
    def span(self) -> Span:
        return Span(self.start or 0, self.end or 0, self.value)


@dataclass(eq=False)
class Tier:
    name: str
    kind: str  # its linguistic type
    speaker: str
    parent: Tier | None
    is_timed: bool = False  # has times of its own
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def lineage(self) -> list[Tier]:
        """Itself, its parent, and so on to the top."""
        return [self, *self.parent.lineage] if self.parent else [self]

    @property
    def filled(self) -> list[Annotation]:
        return [annotation for annotation in self.annotations if annotation.value]


def read_tiers(root: Element, document: Document) -> dict[str, Tier]:
    """By name. Annotations whose links are broken are reported and left out."""
    slots = {
        slot.get("TIME_SLOT_ID"): seconds(slot.get("TIME_VALUE"), 1000)
        for slot in root.iter("TIME_SLOT")
    }
    tiers: dict[str, Tier] = {}
    for element in _parents_first(root, document):
        name = element.get("TIER_ID", "")
        parent = tiers.get(element.get("PARENT_REF"))
        speaker = (
            element.get("PARTICIPANT") or (parent and parent.speaker) or name.partition("@")[2]
        )
        tier = Tier(name, element.get("LINGUISTIC_TYPE_REF", ""), speaker.strip(), parent)
        if aligned := element.findall("ANNOTATION/ALIGNABLE_ANNOTATION"):
            tier.is_timed = True
            tier.annotations = _aligned(aligned, parent, slots, document)
        else:
            tier.annotations = _referring(element.findall("ANNOTATION/*"), parent, document)
        tiers[name] = tier
    return tiers


def _parents_first(root: Element, document: Document) -> Iterator[Element]:
    waiting, seen = root.findall("TIER"), {None, ""}
    for _ in range(100):  # deeper than any real file
        ready = [tier for tier in waiting if tier.get("PARENT_REF") in seen]
        waiting = [tier for tier in waiting if tier.get("PARENT_REF") not in seen]
        seen.update(tier.get("TIER_ID") for tier in ready)
        yield from ready
    for tier in waiting:
        document.report(tier.sourceline, f"tier {tier.get('TIER_ID')!r} has no parent; left out")


def _annotation(element: Element) -> Annotation:
    value = next(element.iterchildren("ANNOTATION_VALUE"), None)
    return Annotation(element.get("ANNOTATION_ID", ""), text_of(value))


def _aligned(
    elements: list[Element], parent: Tier | None, slots: dict[str, float | None], document: Document
) -> list[Annotation]:
    links = [(element.get("TIME_SLOT_REF1"), element.get("TIME_SLOT_REF2")) for element in elements]
    _fill_unaligned(dict(links), slots)
    above = Timeline([annotation.span for annotation in parent.annotations] if parent else [])
    annotations = []
    for element, (first, last) in zip(elements, links, strict=True):
        annotation = _annotation(element)
        if first not in slots or last not in slots:
            document.report(element.sourceline, f"{annotation.id} has no time slot; left out")
            continue
        annotation.start, annotation.end = slots[first], slots[last]
        if parent:
            if (index := above.most_overlapped(annotation.span)) is None:
                document.report(element.sourceline, f"{annotation.id} has no parent; left out")
                continue
            annotation.parent = parent.annotations[index]
        annotations.append(annotation)
    return sorted(annotations, key=lambda annotation: annotation.start or 0)


def _fill_unaligned(following: dict[str, str], slots: dict[str, float | None]) -> None:
    """Slots with no time lie evenly between the timed ones that their chain runs through."""
    for first, slot in list(following.items()):
        if (start := slots.get(first)) is None:
            continue
        chain = []
        while slots.get(slot, 0) is None and slot in following:
            chain.append(slot)
            slot = following.pop(slot)
        end = slots.get(slot) or start
        for step, unaligned in enumerate(chain, 1):
            slots[unaligned] = start + (end - start) * step / (len(chain) + 1)


def _referring(
    elements: list[Element], parent: Tier | None, document: Document
) -> list[Annotation]:
    """In the order of their parents, and under one parent in the order of their links."""
    above = {annotation.id: annotation for annotation in (parent.annotations if parent else ())}
    children: dict[str, list[Element]] = {name: [] for name in above}
    for element in elements:
        if (target := element.get("ANNOTATION_REF")) in children:
            children[target].append(element)
        elif (lost := _annotation(element)).value:
            document.report(element.sourceline, f"{lost.id} refers to a missing {target}; left out")
    annotations = []
    for name, siblings in children.items():
        for annotation in map(_annotation, _chained(siblings) if len(siblings) > 1 else siblings):
            annotation.parent = above[name]
            annotation.start, annotation.end = above[name].start, above[name].end
            annotations.append(annotation)
    return annotations


def _chained(siblings: list[Element]) -> list[Element]:
    after = {element.get("PREVIOUS_ANNOTATION"): element for element in siblings}
    ordered, previous = [], None
    while previous in after:
        ordered.append(after.pop(previous))
        previous = ordered[-1].get("ANNOTATION_ID")
    return ordered if len(ordered) == len(siblings) else siblings  # some tools write no links
