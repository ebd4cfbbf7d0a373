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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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
        return locate(name, origin).map(file -> SliceFile.read(types, name, file.format, file.bytes));
    }

    /** Returns the name of the file that holds a slice, or that is to. */
    public String fileOf(Definition slice) {
        return locate(slice.name(), Origin.NONE)
                .map(Found::name)
                .orElse(slice.name() + slice.format().extension());
    }

    private record Found(String name, Format format, byte[] bytes) {}

    private Optional<Found> locate(String name, Origin origin) {
        Found found = null;
        for (Format format : Format.values()) {
            for (String extension : spellings(format.extension())) {
                byte[] bytes = bytesOf(name + extension, origin);
                // Where case does not count, every spelling opens the same file.
                if (bytes == null || (found != null && found.format == format && Arrays.equals(bytes, found.bytes))) {
                    continue;
                }
                if (found != null) {
                    throw origin.refuse(
                            "",
                            "the slice '" + name + "' is in " + found.name + " and " + name + extension + "; keep one");
                }
                found = new Found(name + extension, format, bytes);
            }
        }
        return Optional.ofNullable(found);
    }

    /** Returns an extension in every case, the lower first. Resources cannot be listed, so each has to be tried. */
    private static List<String> spellings(String extension) {
        List<String> all = new ArrayList<>(List.of(extension));
        for (int i = 1; i < extension.length(); i++) {
            for (String known : List.copyOf(all)) {
                all.add(known.substring(0, i) + Character.toUpperCase(known.charAt(i)) + known.substring(i + 1));
            }
        }
        return all;
    }

    private byte @Nullable [] bytesOf(String file, Origin origin) {
        try (InputStream in = files.open(file)) {
            return in == null ? null : in.readNBytes(MAX_FILE_BYTES + 1);
        } catch (NoSuchFileException absent) {
            return null;
        } catch (IOException e) {
            throw origin.refuse("", "cannot read " + file + ": " + e, e);
        }
    }
}
