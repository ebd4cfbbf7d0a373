package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.internal.document.Cbor;
import dev.replicheck.runtime.internal.document.JsonWriter;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.TokenReader;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.document.XmlLayout;
import dev.replicheck.runtime.internal.document.XmlReader;
import dev.replicheck.runtime.internal.document.XmlWriter;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.util.List;

/** The three forms of a slice's file, and the words that they share. */
final class SliceFile {
    static final int VERSION = 1;
    static final String FORMAT = "format";
    static final String ENTITIES = "entities";
    static final String INSTANCES = "instances";
    static final String SLICE = "slice";
    static final String OVERRIDES = "overrides";
    static final String ADD = "add";
    static final String REMOVE = "remove";
    static final String DELETED = "deleted";

    private static final XmlLayout LAYOUT = new XmlLayout(
            SLICE,
            List.of(
                    new XmlLayout.Section(ENTITIES, "entity", "name", List.of()),
                    new XmlLayout.Section(
                            INSTANCES,
                            "instance",
                            "name",
                            List.of(new XmlLayout.Section(OVERRIDES, "override", "entity", List.of())))));

    private SliceFile() {}

    static Definition read(ComponentTypes types, String name, Format format, byte[] bytes) {
        String file = name + format.extension();
        checkSize(file, bytes);
        Value root = switch (format) {
            case JSON -> TokenReader.readJson(file, bytes);
            case XML -> XmlReader.read(file, bytes, LAYOUT);
            case BINARY -> Cbor.read(file, bytes);
        };
        return new DefinitionReader(types).read(name, format, root);
    }

    static byte[] write(Definition definition, Format format) {
        Value root = DefinitionWriter.write(definition);
        byte[] bytes = switch (format) {
            case JSON -> JsonWriter.write(root);
            case XML -> XmlWriter.write(root, LAYOUT);
            case BINARY -> Cbor.write(root);
        };
        // A file that could not be read back must not replace one that can.
        checkSize(definition.name() + format.extension(), bytes);
        return bytes;
    }

    private static void checkSize(String file, byte[] bytes) {
        if (bytes.length > SliceLibrary.MAX_FILE_BYTES) {
            throw new Origin(file, 0)
                    .refuse("", "a file takes at most " + SliceLibrary.MAX_FILE_BYTES + " bytes; split it into slices");
        }
    }
}
