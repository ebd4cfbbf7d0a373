package dev.replicheck.runtime.internal.document;

import com.fasterxml.jackson.dataformat.xml.XmlFactory;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads XML, in which a scalar can be an attribute or an element. It refuses DTDs, so no entity is ever resolved. */
public final class XmlReader {
    private static final XMLInputFactory FACTORY = factory();
    private static final Pattern SPACE_THEN_DECLARATION = Pattern.compile("\\A(\\s+)(<\\?xml\\s[^>]*\\?>)");

    private final XMLStreamReader in;
    private final String file;

    private XmlReader(XMLStreamReader in, String file) {
        this.in = in;
        this.file = file;
    }

    public static Value read(String file, byte[] bytes, XmlLayout layout) {
        // XML allows nothing before its declaration, but people leave blank lines there.
        String text =
                SPACE_THEN_DECLARATION.matcher(TextFiles.decode(file, bytes)).replaceFirst("$2$1");
        try {
            XMLStreamReader in = FACTORY.createXMLStreamReader(new StringReader(text));
            try {
                return new XmlReader(in, file).document(layout);
            } finally {
                in.close();
            }
        } catch (XMLStreamException e) {
            int line = e.getLocation() == null ? 0 : Math.max(0, e.getLocation().getLineNumber());
            String detail = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new Origin(file, line).refuse("", "not valid XML: " + detail, e);
        }
    }

    private Value document(XmlLayout layout) throws XMLStreamException {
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
            Value attribute = Value.of(XmlText.unescape(in.getAttributeValue(i)));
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
            return new Value(kind, XmlText.unescape(text.toString()), entries, origin);
        }
        String stray = text.toString().strip();
        if (!stray.isEmpty()) {
            throw origin.refuse("", "<" + name + "> has fields, so it cannot also hold the text " + Names.quote(stray));
        }
        return new Value(kind, "", entries, origin);
    }

    /** Turns each section's repeated elements into one object, as the other formats hold it. */
    private static Value gather(Value parent, List<XmlLayout.Section> sections) {
        List<Value.Entry> entries = new ArrayList<>(parent.entries());
        for (XmlLayout.Section section : sections) {
            List<Value.Entry> keyed = entries.stream()
                    .filter(entry -> entry.name().equals(section.element()))
                    .map(entry -> keyed(entry.value(), section))
                    .toList();
            if (entries.removeIf(entry -> entry.name().equals(section.element()))) {
                entries.add(
                        new Value.Entry(section.member(), new Value(Value.Kind.OBJECT, "", keyed, parent.origin())));
            }
        }
        return new Value(parent.kind(), parent.rawText(), entries, parent.origin());
    }

    private static Value.Entry keyed(Value element, XmlLayout.Section section) {
        List<Value.Entry> rest = new ArrayList<>(element.entries());
        Value.Entry key = rest.stream()
                .filter(entry -> entry.name().equals(section.keyAttribute()))
                .findFirst()
                .orElseThrow(() -> element.origin()
                        .refuse(
                                "",
                                "<" + section.element() + "> needs the attribute '" + section.keyAttribute() + "'"));
        rest.remove(key);
        Value body = new Value(Value.Kind.OBJECT, "", rest, element.origin());
        return new Value.Entry(key.value().text(key.name(), "a name"), gather(body, section.inner()));
    }

    private Origin here() {
        return new Origin(file, in.getLocation().getLineNumber());
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = new XmlFactory().getXMLInputFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // Woodstox otherwise reports bad text late and unchecked, and caps attributes below the size of a file.
        setIfSupported(factory, "com.ctc.wstx.lazyParsing", false);
        setIfSupported(factory, "com.ctc.wstx.maxAttributeSize", Integer.MAX_VALUE);
        return factory;
    }

    private static void setIfSupported(XMLInputFactory factory, String property, Object value) {
        if (factory.isPropertySupported(property)) {
            factory.setProperty(property, value);
        }
    }
}
