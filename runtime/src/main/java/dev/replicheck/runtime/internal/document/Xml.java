package dev.replicheck.runtime.internal.document;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;

/**
 * The XML form of one kind of document.
 *
 * @param root the name of the root element
 * @param sections the members of the root that are written as repeated elements
 */
public record Xml(String root, List<Section> sections) {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    // Without the closing underscore, which the escape of the next character could supply.
    private static final Pattern ESCAPE_START = Pattern.compile("_x\\p{XDigit}{4}");

    /**
     * An object whose keys are users' text, which cannot be element names. {@code "entities": {"hull": ...}} is written
     * as {@code <entity name="hull">} directly in the parent.
     */
    public record Section(String member, String element, String keyAttribute, List<Section> inner) {}

    public Value read(String file, byte[] bytes) {
        return Parser.read(file, bytes, this);
    }

    public byte[] write(Value document) {
        StringBuilder out = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        new Printer(out).element(root, "", document, sections, "");
        return out.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Characters that XML 1.0 cannot hold in any way are written as {@code _xHHHH_}. */
    private static String escape(String text) {
        StringBuilder out = new StringBuilder();
        Matcher lookalike = ESCAPE_START.matcher(text);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '&' -> out.append("&amp;");
                case '<' -> out.append("&lt;");
                case '>' -> out.append("&gt;");
                case '"' -> out.append("&quot;");
                case '\t', '\n', '\r' -> out.append("&#").append((int) c).append(';');
                default -> {
                    if (c < ' '
                            || c >= 0xfffe
                            || (c == '_' && lookalike.region(i, text.length()).lookingAt())) {
                        out.append("_x").append(HexFormat.of().toHexDigits(c)).append('_');
                    } else {
                        out.append(c);
                    }
                }
            }
        }
        return out.toString();
    }

    /** Undoes what the XML parser has not. */
    private static String unescape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(match ->
                        Matcher.quoteReplacement(String.valueOf((char) HexFormat.fromHexDigits(match.group(1)))));
    }

    /** Reads XML, in which a scalar can be an attribute or an element. It refuses DTDs, so no entity is ever resolved. */
    private record Parser(XMLStreamReader in, String file) {
        private static final XMLInputFactory FACTORY = factory();
        private static final Pattern SPACE_THEN_DECLARATION = Pattern.compile("\\A(\\s+)(<\\?xml\\s[^>]*\\?>)");

        static Value read(String file, byte[] bytes, Xml layout) {
            // XML allows nothing before its declaration, but people leave blank lines there.
            String text = SPACE_THEN_DECLARATION
                    .matcher(TextFiles.decode(file, bytes))
                    .replaceFirst("$2$1");
            try {
                XMLStreamReader in = FACTORY.createXMLStreamReader(new StringReader(text));
                try {
                    return new Parser(in, file).document(layout);
                } finally {
                    in.close();
                }
            } catch (XMLStreamException e) {
                int line = e.getLocation() == null
                        ? 0
                        : Math.max(0, e.getLocation().getLineNumber());
                String detail =
                        String.valueOf(e.getMessage()).lines().findFirst().orElse("");
                throw new Origin(file, line).refuse("", "not valid XML: " + detail, e);
            }
        }

        private Value document(Xml layout) throws XMLStreamException {
            while (in.next() != XMLStreamConstants.START_ELEMENT) {
                if (in.getEventType() == XMLStreamConstants.DTD) {
                    throw here().refuse("", "a DOCTYPE is not allowed");
                }
            }
            if (!in.getLocalName().equals(layout.root())) {
                throw here().refuse("", "expected <" + layout.root() + "> but found <" + in.getLocalName() + ">");
            }
            Value root = element(1);
            while (in.hasNext()) {
                in.next();
            }
            return gather(root, layout.sections());
        }

        private Value element(int depth) throws XMLStreamException {
            Origin origin = here();
            String name = in.getLocalName();
            if (depth > Value.MAX_DEPTH) {
                throw origin.refuse("", "values nest more than " + Value.MAX_DEPTH + " deep");
            }
            List<Value.Entry> entries = new ArrayList<>();
            for (int i = 0; i < in.getAttributeCount(); i++) {
                Value attribute = Value.of(unescape(in.getAttributeValue(i)));
                entries.add(new Value.Entry(in.getAttributeLocalName(i), attribute.at(origin)));
            }
            Value.Kind kind = entries.isEmpty() ? Value.Kind.ELEMENT : Value.Kind.OBJECT;
            StringBuilder text = new StringBuilder();
            while (in.next() != XMLStreamConstants.END_ELEMENT) {
                if (in.isStartElement()) {
                    entries.add(new Value.Entry(in.getLocalName(), element(depth + 1)));
                } else if (in.hasText() && in.getEventType() != XMLStreamConstants.COMMENT) {
                    text.append(in.getText());
                }
            }
            if (entries.isEmpty()) {
                return new Value(kind, unescape(text.toString()), entries, origin);
            }
            String stray = text.toString().strip();
            if (!stray.isEmpty()) {
                throw origin.refuse(
                        "", "<" + name + "> has fields, so it cannot also hold the text " + ErrorText.quote(stray));
            }
            return new Value(kind, "", entries, origin);
        }

        /** Turns each section's repeated elements into one object, as the other formats hold it. */
        private static Value gather(Value parent, List<Section> sections) {
            List<Value.Entry> entries = new ArrayList<>(parent.entries());
            for (Section section : sections) {
                List<Value.Entry> keyed = entries.stream()
                        .filter(entry -> entry.name().equals(section.element()))
                        .map(entry -> keyed(entry.value(), section))
                        .toList();
                if (entries.removeIf(entry -> entry.name().equals(section.element()))) {
                    entries.add(new Value.Entry(
                            section.member(), new Value(Value.Kind.OBJECT, "", keyed, parent.origin())));
                }
            }
            return new Value(parent.kind(), parent.rawText(), entries, parent.origin());
        }

        private static Value.Entry keyed(Value element, Section section) {
            List<Value.Entry> rest = new ArrayList<>(element.entries());
            Value.Entry key = rest.stream()
                    .filter(entry -> entry.name().equals(section.keyAttribute()))
                    .findFirst()
                    .orElseThrow(() -> element.origin()
                            .refuse(
                                    "",
                                    "<" + section.element() + "> needs the attribute '" + section.keyAttribute()
                                            + "'"));
            rest.remove(key);
            Value body = new Value(Value.Kind.OBJECT, "", rest, element.origin());
            return new Value.Entry(key.value().text(key.name(), "a name"), gather(body, section.inner()));
        }

        private Origin here() {
            return new Origin(file, in.getLocation().getLineNumber());
        }

        private static XMLInputFactory factory() {
            XMLInputFactory factory = new WstxInputFactory();
            factory.setProperty(XMLInputFactory.IS_COALESCING, true);
            factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
            factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
            // Woodstox otherwise reports bad text late and unchecked, and caps attributes below the size of a file.
            factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
            factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, Integer.MAX_VALUE);
            return factory;
        }
    }

    /** Writes scalars as attributes, objects as elements, and a list's entries as {@code <item>} elements. */
    private record Printer(StringBuilder out) {

        private void element(String name, String key, Value value, List<Section> sections, String indent) {
            out.append(indent).append('<').append(name).append(key);
            if (!value.isContainer()) {
                out.append('>').append(escape(value.rawText())).append("</" + name + ">\n");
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

        private void child(Value.Entry child, List<Section> sections, String indent) {
            for (Section section : sections) {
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
            return " " + name + "=\"" + escape(text) + "\"";
        }
    }
}
