package dev.replicheck.simnet.internal.javafile;

import static dev.replicheck.simnet.internal.disk.DiskError.Errno.EEXIST;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.EISDIR;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.ELOOP;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.ENOENT;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.EROFS;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.replicheck.simnet.internal.disk.DiskError;
import dev.replicheck.simnet.internal.disk.DiskFile;
import dev.replicheck.simnet.internal.disk.FileTree;
import dev.replicheck.simnet.internal.disk.SimDisk;
import dev.replicheck.simnet.internal.javanet.JdkInternals;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The files as one process sees them: its host's disk laid over the {@link RealFiles}, and what it has open. To change
 * a real file it gets a copy on the disk, as in a container.
 */
final class ProcessFiles implements SimProcess.Resource {
    /** Far above any real descriptor, so a cleaner's real thread closes nothing, and below those of sockets. */
    private static final int FIRST_NUMBER = 1 << 29;

    /** A system call. */
    @FunctionalInterface
    interface Call<T extends @Nullable Object> {
        T on(ProcessFiles files) throws IOException;
    }

    /** A system call with no result. */
    @FunctionalInterface
    interface Action {
        void on(ProcessFiles files) throws IOException;
    }

    final SimDisk disk;
    final Set<Mapping> mappings = new LinkedHashSet<>();
    final Deque<String> deletedOnExit = new ArrayDeque<>();

    private final SimProcess process;
    private final Map<Integer, OpenFile> open = new LinkedHashMap<>();
    private @Nullable RealFiles realFiles;
    private int nextNumber = FIRST_NUMBER;

    private ProcessFiles(SimProcess process) {
        this.process = process;
        disk = (SimDisk) process.machine().host().disk();
    }

    static ProcessFiles current() {
        return of(ProgramThread.require().process());
    }

    static ProcessFiles of(SimProcess process) {
        return process.resource(ProcessFiles.class, ProcessFiles::new);
    }

    /** Makes a call in one step, before which the thread may be preempted. */
    static <T extends @Nullable Object> T call(Call<T> call) throws IOException {
        ProgramThread.require().preemption().point();
        ProcessFiles files = current();
        return SimDisk.get(() -> call.on(files));
    }

    static void run(Action action) throws IOException {
        call(files -> {
            action.on(files);
            return files;
        });
    }

    /** Whether a call that only looks at this path must be simulated. If not, the JDK makes the real one. */
    static boolean isOnDisk(String name) {
        ProcessFiles files = current();
        try {
            return SimDisk.get(() -> !RealFiles.isAToolsOwn(name) && !files.showsReal(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean showsReal(String name) throws IOException {
        return isInRealFolder(name)
                && (disk.surelyLacks(normalised(name)) || !Files.exists(tree().path(name), NOFOLLOW_LINKS));
    }

    private boolean isInRealFolder(String name) throws IOException {
        if (!new File(name).isAbsolute()) {
            return false;
        }
        if (realFiles == null) {
            realFiles = RealFiles.of(process.loader().getParent());
        }
        return realFiles.contain(normalised(name));
    }

    private static String normalised(String name) {
        try {
            return Path.of(SimDisk.WORKING_DIRECTORY).resolve(name).normalize().toString();
        } catch (InvalidPathException notInThisLocale) {
            return name;
        }
    }

    FileTree tree() throws IOException {
        return disk.tree();
    }

    /** A file that exists on the disk. */
    Path find(String name, boolean follow) throws IOException {
        if (disk.surelyLacks(normalised(name))) {
            throw new DiskError(ENOENT);
        }
        Path path = tree().locate(name, follow);
        FileTree.attributes(path);
        return path;
    }

    /** The place for a file that is to be made or changed. */
    Path place(String name, boolean follow) throws IOException {
        if (showsReal(name)) {
            Path real = Path.of(name).normalize();
            Path copy = tree().path(real.toString());
            if (Files.isDirectory(real.resolveSibling("."))) {
                Files.createDirectories(copy.resolveSibling(".").normalize());
            }
            if (Files.exists(real)) {
                Files.copy(real, copy);
            }
        }
        return tree().locate(name, follow);
    }

    /** A file that is to lose its name. */
    Path removable(String name) throws IOException {
        if (isInRealFolder(name) && new File(name).exists()) {
            throw new DiskError(EROFS);
        }
        return find(name, false);
    }

    void delete(String name) throws IOException {
        Path path = removable(name);
        tree().delete(path, FileTree.attributes(path).isDirectory());
    }

    void rename(String from, String to) throws IOException {
        tree().rename(removable(from), place(to, false));
    }

    List<String> list(String name) throws IOException {
        String[] real = isInRealFolder(name) ? new File(name).list() : null;
        Set<String> names = new TreeSet<>(real == null ? List.of() : List.of(real));
        if (real != null && showsReal(name)) {
            return List.copyOf(names);
        }
        names.addAll(tree().list(find(name, true)));
        return disk.inListingOrder(names);
    }

    /** Returns the new descriptor's number. */
    int open(String name, List<OpenOption> options, int mode) throws IOException {
        OpenFile opened = Device.named(name, process);
        try {
            open.put(nextNumber, opened != null ? opened : openOnDisk(name, options, mode));
        } catch (DiskError e) {
            explainIfOnlyReal(name, options.contains(CREATE) || options.contains(CREATE_NEW));
            throw e;
        }
        return nextNumber++;
    }

    private OpenFile openOnDisk(String name, List<OpenOption> options, int mode) throws IOException {
        boolean follow = !options.contains(NOFOLLOW_LINKS) && !options.contains(CREATE_NEW);
        Path path = options.contains(WRITE) ? place(name, follow) : find(name, follow);
        if (!Files.exists(path, NOFOLLOW_LINKS) && (options.contains(CREATE) || options.contains(CREATE_NEW))) {
            tree().createFile(path, mode);
        } else if (options.contains(CREATE_NEW)) {
            throw new DiskError(EEXIST);
        }
        BasicFileAttributes attributes = FileTree.attributes(path);
        if (attributes.isSymbolicLink() || (attributes.isDirectory() && options.contains(WRITE))) {
            throw new DiskError(attributes.isDirectory() ? EISDIR : ELOOP);
        }
        DiskFile file = attributes.isDirectory() ? null : tree().open(path);
        if (file != null && options.contains(TRUNCATE_EXISTING)) {
            disk.resize(file, 0);
        }
        return new OpenFile(this, FileTree.inodeOf(path), file, options);
    }

    /** The likeliest mistake of a first test is to hand a program a real file. */
    private void explainIfOnlyReal(String name, boolean creating) {
        File wanted = creating ? new File(name).getParentFile() : new File(name);
        if (wanted != null
                && process.machine().scheduler().trace().isRecording()
                && !name.matches("/(proc|sys|etc|usr)/.*")
                && wanted.exists()
                && !Files.exists(disk.path(wanted.getPath()))) {
            disk.note(wanted + " is on the real disk, but not on this host's. Put it there with host.disk().path(...)");
        }
    }

    static boolean isSimulated(FileDescriptor handle) {
        return isSimulated(JdkInternals.numberOf(handle));
    }

    static boolean isSimulated(int number) {
        return number >= FIRST_NUMBER && number < 2 * FIRST_NUMBER;
    }

    static OpenFile of(FileDescriptor handle) throws IOException {
        OpenFile file = current().open.get(JdkInternals.numberOf(handle));
        if (file == null) {
            throw new IOException("Bad file descriptor");
        }
        return file;
    }

    void close(int number) throws IOException {
        OpenFile file = open.remove(number);
        if (file != null) {
            file.close();
        }
    }

    /** What the process wrote is the kernel's by now, and only a crash of the host can lose it. */
    @Override
    public void release(boolean crashed) {
        SimDisk.runSurely(() -> {
            for (Mapping mapping : mappings) {
                mapping.leave(this);
            }
            for (Integer number : List.copyOf(open.keySet())) {
                close(number);
            }
            while (!crashed && !deletedOnExit.isEmpty()) {
                try {
                    delete(deletedOnExit.pop());
                } catch (DiskError ignored) {
                    // As in the JVM.
                }
            }
        });
    }
}
