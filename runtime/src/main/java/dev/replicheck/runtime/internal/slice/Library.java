package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds definitions among files. It keeps nothing, so each load sees the files as they are.
 *
 * @param where says where this looks, to follow "there is no such slice"
 * @param folder where the files can be saved, if anywhere
 */
public record Library(
        ComponentTypes types,
        Opener files,
        String where,
        @Nullable Path folder) implements SliceLibrary {
    /** Opens a file by its name, or returns null if there is none. */
    public interface Opener {
        @Nullable
        InputStream open(String file) throws IOException;
    }

    @Override
    public Slice load(String name) {
        return Expansion.of(types, read(SliceNames.slice(name, Origin.NONE), Origin.NONE), this::read);
    }

    @Override
    public Slice parse(String name, Format format, byte[] bytes) {
        return Expansion.of(
                types, SliceFile.read(types, SliceNames.slice(name, Origin.NONE), format, bytes), this::read);
    }

    /** Reads the definition that is asked for at {@code origin}. */
    public Definition read(String name, Origin origin) {
        return find(name, origin)
                .orElseThrow(() -> origin.refuse("", "there is no " + name + ".json, .xml or .cbor " + where));
    }

    public Optional<Definition> find(String name, Origin origin) {
        Map<Format, byte[]> found = new LinkedHashMap<>();
        for (Format format : Format.values()) {
            try (InputStream in = files.open(name + format.extension())) {
                if (in != null) {
                    found.put(format, in.readNBytes(MAX_FILE_BYTES + 1));
                }
            } catch (NoSuchFileException absent) {
                // It may be in another format.
            } catch (IOException e) {
                throw origin.refuse("", "cannot read " + name + format.extension() + ": " + e, e);
            }
        }
        if (found.size() > 1) {
            String both = found.keySet().stream()
                    .map(format -> name + format.extension())
                    .collect(Collectors.joining(" and "));
            throw origin.refuse("", "the slice '" + name + "' is in " + both + "; keep one");
        }
        return found.entrySet().stream()
                .findFirst()
                .map(file -> SliceFile.read(types, name, file.getKey(), file.getValue()));
    }
}
