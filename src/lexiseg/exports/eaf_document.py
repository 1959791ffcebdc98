"""An ELAN document that takes new tiers and keeps to the EAF schema."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from lxml import etree

from lexiseg.errors import LexisegError
from lexiseg.exports.interlinear import milliseconds
from lexiseg.exports.xml import add, serialise
from lexiseg.formats.xml import Element

SUBDIVISION, ASSOCIATION, INCLUDED = "Symbolic_Subdivision", "Symbolic_Association", "Included_In"
_CONSTRAINTS = {
    SUBDIVISION: "Ordered parts of the parent annotation, with no times of their own",
    ASSOCIATION: "At most one annotation for each parent annotation",
    INCLUDED: "Timed annotations within the parent annotation; gaps are allowed",
}
# The schema's order, as far as the last kind of element that is added here.
_ORDER = ("HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")
_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
_LAST_ID = "lastUsedAnnotationId"
_INDENT = "    "


class Document:
    def __init__(self, root: Element) -> None:
        self.root = root
        self._added: list[Element] = []
        self._new_slots: list[tuple[int, str]] = []
        counter = f"HEADER/PROPERTY[@NAME='{_LAST_ID}']"
        self._last_annotation = _highest(root.xpath(f"//@ANNOTATION_ID | {counter}/text()"))
        self._last_slot = _highest(root.xpath("//@TIME_SLOT_ID"))
        self._counter = root.find(counter)

    @classmethod
    def empty(cls) -> Document:
        date = datetime.now(UTC).isoformat(timespec="seconds")
        root = etree.Element(
            "ANNOTATION_DOCUMENT", AUTHOR="", DATE=date, FORMAT="3.0", VERSION="3.0"
        )
        root.set(_SCHEMA, "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
        header = add(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
        add(header, "PROPERTY", "0", NAME=_LAST_ID)
        add(root, "TIME_ORDER")
        etree.indent(root, _INDENT)
        return cls(root)

    @property
    def tiers(self) -> list[Element]:
        return list(self.root.findall("TIER"))

    def tiers_by_annotation(self) -> dict[str, Element]:
        return {key: tier for tier in self.tiers for key in tier.xpath("*/*/@ANNOTATION_ID")}

    def rename_tiers(self, names: Mapping[str, str]) -> None:
        for tier in self.tiers:
            for attribute in ("TIER_ID", "PARENT_REF"):
                if tier.get(attribute) in names:
                    tier.set(attribute, names[tier.get(attribute)])

    def add_tier(
        self, name: str, parent: Element | None = None, constraint: str = "", participant: str = ""
    ) -> Element:
        attributes = {"LINGUISTIC_TYPE_REF": self._linguistic_type(constraint)}
        if parent is not None:
            attributes["PARENT_REF"] = parent.get("TIER_ID")
            participant = parent.get("PARTICIPANT", "")
        if participant:
            attributes["PARTICIPANT"] = participant
        return self._insert("TIER", **attributes, TIER_ID=name)

    def add_timed(self, tier: Element, start: float, end: float, value: str) -> str:
        slots = {"TIME_SLOT_REF1": self._slot(start), "TIME_SLOT_REF2": self._slot(end)}
        return self._annotate(tier, "ALIGNABLE_ANNOTATION", value, slots)

    def add_reference(self, tier: Element, parent: str, value: str, previous: str = "") -> str:
        links = {"ANNOTATION_REF": parent} | ({"PREVIOUS_ANNOTATION": previous} if previous else {})
        return self._annotate(tier, "REF_ANNOTATION", value, links)

    def serialise(self) -> bytes:
        if self._counter is not None:  # ELAN numbers its next annotations from here
            self._counter.text = str(self._last_annotation)
        if self._new_slots:
            self._merge_slots()
        for element in self._added:
            etree.indent(element, _INDENT, level=1)
        return serialise(self.root)

    def _annotate(self, tier: Element, tag: str, value: str, attributes: dict[str, str]) -> str:
        self._last_annotation += 1
        key = f"a{self._last_annotation}"
        annotation = add(add(tier, "ANNOTATION"), tag, ANNOTATION_ID=key, **attributes)
        add(annotation, "ANNOTATION_VALUE", value)
        return key

    def _slot(self, seconds: float) -> str:
        if seconds < 0:
            raise LexisegError(f"ELAN has no times before 0, such as {seconds} s in this run.")
        self._last_slot += 1
        self._new_slots.append((milliseconds(seconds), f"ts{self._last_slot}"))
        return f"ts{self._last_slot}"

    def _merge_slots(self) -> None:
        """Slots stand in time order. One with no time stays right after its predecessor."""
        order = self.root.find("TIME_ORDER")
        clock, slots = 0, []
        for slot in order:
            clock = max(clock, int(float(slot.get("TIME_VALUE") or 0)))
            slots.append((clock, slot))
        for time, key in self._new_slots:
            slots.append((time, add(order, "TIME_SLOT", TIME_SLOT_ID=key, TIME_VALUE=str(time))))
        order[:] = [slot for _, slot in sorted(slots, key=lambda pair: pair[0])]
        self._new_slots = []
        self._added.append(order)

    def _linguistic_type(self, constraint: str) -> str:
        """Our own types, since the user's may be tied to a vocabulary or a lexicon."""
        name = f"lexiseg-{constraint.lower() or 'utterance'}"
        if self.root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{name}']") is None:
            self._insert(
                "LINGUISTIC_TYPE",
                **({"CONSTRAINTS": constraint} if constraint else {}),
                GRAPHIC_REFERENCES="false",
                LINGUISTIC_TYPE_ID=name,
                TIME_ALIGNABLE="true" if constraint in ("", INCLUDED) else "false",
            )
        if constraint and self.root.find(f"CONSTRAINT[@STEREOTYPE='{constraint}']") is None:
            self._insert("CONSTRAINT", DESCRIPTION=_CONSTRAINTS[constraint], STEREOTYPE=constraint)
        return name

    def _insert(self, tag: str, **attributes: str) -> Element:
        """A new child of the root, after all that the schema puts before it."""
        *_, last = self.root.iterchildren(*_ORDER[: _ORDER.index(tag) + 1])
        element = add(self.root, tag, **attributes)
        last.addnext(element)
        element.tail, last.tail = last.tail, f"\n{_INDENT}"
        self._added.append(element)
        return element


def _highest(ids: list[str]) -> int:
    return max((int(match[0]) for key in ids if (match := re.search(r"\d+$", key))), default=0)
