package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds definitions on a shelf. It keeps nothing, so each load sees the files as they are. */
public record Library(ComponentTypes types, Shelf shelf) implements SliceLibrary {
    @Override
    public Slice load(String name) {
        return Expansion.of(types, read(Naming.slice(name, Origin.NONE), Origin.NONE), this::read);
    }

    @Override
    public Slice parse(String name, Format format, byte[] bytes) {
        return Expansion.of(types, SliceFile.read(types, Naming.slice(name, Origin.NONE), format, bytes), this::read);
    }

    /** Reads the definition that is asked for at {@code origin}. */
    public Definition read(String name, Origin origin) {
        return find(name, origin)
                .orElseThrow(
                        () -> origin.refuse("", "there is no " + name + ".json, .xml or .cbor " + shelf.describe()));
    }

    public Optional<Definition> find(String name, Origin origin) {
        Map<Format, byte[]> found = new LinkedHashMap<>();
        for (Format format : Format.values()) {
            try {
                byte[] bytes = shelf.read(name + format.extension());
                if (bytes != null) {
                    found.put(format, bytes);
                }
            } catch (IOException e) {
                throw origin.refuse("", "cannot read " + name + format.extension() + ": " + e, e);
            }
        }
        if (found.size() > 1) {
            String files = found.keySet().stream()
                    .map(format -> name + format.extension())
                    .collect(Collectors.joining(" and "));
            throw origin.refuse("", "the slice '" + name + "' is in " + files + "; keep one");
        }
        return found.entrySet().stream()
                .findFirst()
                .map(file -> SliceFile.read(types, name, file.getKey(), file.getValue()));
    }
}
