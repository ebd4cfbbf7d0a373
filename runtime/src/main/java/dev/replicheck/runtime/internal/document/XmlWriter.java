package dev.replicheck.runtime.internal.document;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Writes scalars as attributes, objects as elements, and a list's entries as {@code <item>} elements. */
public final class XmlWriter {
    private final StringBuilder out = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");

    private XmlWriter() {}

    public static byte[] write(Value root, XmlLayout layout) {
        XmlWriter writer = new XmlWriter();
        writer.element(layout.root(), "", root, layout.sections(), "");
        return writer.out.toString().getBytes(StandardCharsets.UTF_8);
    }

    private void element(String name, String key, Value value, List<XmlLayout.Section> sections, String indent) {
        out.append(indent).append('<').append(name).append(key);
        if (!value.isContainer()) {
            out.append('>').append(XmlText.escape(value.rawText())).append("</" + name + ">\n");
            return;
        }
        List<Value.Entry> children = new ArrayList<>();
        for (Value.Entry entry : value.entries()) {
            if (value.kind() == Value.Kind.LIST || entry.value().isContainer()) {
                children.add(entry);
            } else {
                out.append(attribute(entry.name(), entry.value().rawText()));
            }
        }
        if (children.isEmpty()) {
            out.append("/>\n");
            return;
        }
        out.append(">\n");
        children.forEach(child -> child(child, sections, indent + "  "));
        out.append(indent).append("</").append(name).append(">\n");
    }

    private void child(Value.Entry child, List<XmlLayout.Section> sections, String indent) {
        for (XmlLayout.Section section : sections) {
            if (section.member().equals(child.name())) {
                for (Value.Entry keyed : child.value().entries()) {
                    String key = attribute(section.keyAttribute(), keyed.name());
                    element(section.element(), key, keyed.value(), section.inner(), indent);
                }
                return;
            }
        }
        element(child.name(), "", child.value(), List.of(), indent);
    }

    private static String attribute(String name, String text) {
        return " " + name + "=\"" + XmlText.escape(text) + "\"";
    }
}
