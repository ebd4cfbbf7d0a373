package dev.replicheck.runtime.slice;

import dev.replicheck.runtime.internal.slice.Library;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * A place where slice files are found by name. A name is a path below that place, without the extension: the slice
 * {@code ships/gun} is the file {@code ships/gun.json}, {@code .xml} or {@code .cbor}. Do not implement this interface.
 */
public interface SliceLibrary {
    /** The most bytes in one file. */
    int MAX_FILE_BYTES = 8 << 20;

    /** The most slices inside each other. */
    int MAX_NESTING = 16;

    /** The most entities that one slice expands to. */
    int MAX_ENTITIES = 65_536;

    /** The most components and values that one slice expands to. Each 64 characters of text count as one more. */
    int MAX_VALUES = 4_000_000;

    /** The most characters in all the paths that a slice and the slices in it expand to. */
    int MAX_PATH_CHARACTERS = 32_000_000;

    /** Returns the library of the files below a folder. */
    static SliceLibrary inFolder(ComponentTypes types, Path folder) {
        return new Library(types, file -> Files.newInputStream(folder.resolve(file)), "in " + folder, folder);
    }

    /** Returns the library of the resources in and below the package of {@code neighbour}. */
    static SliceLibrary beside(ComponentTypes types, Class<?> neighbour) {
        String where = "among the resources in " + neighbour.getPackageName().replace('.', '/');
        return new Library(types, neighbour::getResourceAsStream, where, null);
    }

    /** Returns the library of the given texts, by file name with its extension. */
    static SliceLibrary ofTexts(ComponentTypes types, Map<String, String> files) {
        Map<String, String> texts = new TreeMap<>(files);
        Library.Opener opener = file -> texts.containsKey(file)
                ? new ByteArrayInputStream(texts.get(file).getBytes(StandardCharsets.UTF_8))
                : null;
        return new Library(types, opener, "among " + texts.keySet(), null);
    }

    /**
     * Reads a slice and those that it is built on, as their files are now.
     *
     * @throws InvalidDataException if a file is missing or wrong, naming the file, line and field
     */
    Slice load(String name);

    /** Reads a slice from bytes. The slices that it is built on come from this library. */
    Slice parse(String name, Format format, byte[] bytes);
}
