package dev.replicheck.runtime.internal.document;

import java.util.List;

/**
 * How a document's tree is laid out as XML.
 *
 * @param root the name of the root element
 * @param sections the members of the root that are written as repeated elements
 */
public record XmlLayout(String root, List<Section> sections) {
    /**
     * An object whose keys are users' text, which cannot be element names. {@code "entities": {"hull": ...}} is written
     * as {@code <entity name="hull">} directly in the parent.
     */
    public record Section(String member, String element, String keyAttribute, List<Section> inner) {}
}
