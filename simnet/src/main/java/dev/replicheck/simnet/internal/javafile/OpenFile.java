package dev.replicheck.simnet.internal.javafile;

import dev.replicheck.simnet.internal.disk.DiskError;
import dev.replicheck.simnet.internal.disk.DiskFile;
import dev.replicheck.simnet.internal.disk.SimDisk;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a descriptor stands for: a file or a folder, and a position in it. Its methods run on a program's thread. */
class OpenFile {
    /** In place of an offset: the descriptor's own position, which then moves on. */
    static final long HERE = -1;

    final int inode;
    long position;

    private final ProcessFiles owner;
    private final @Nullable DiskFile file;
    private final List<OpenOption> options;

    /** A folder has no {@code file}. */
    OpenFile(ProcessFiles owner, int inode, @Nullable DiskFile file, List<OpenOption> options) {
        this.owner = owner;
        this.inode = inode;
        this.file = file;
        this.options = options;
    }

    DiskFile file() throws DiskError {
        if (file == null) {
            throw new DiskError(DiskError.Errno.EISDIR);
        }
        return file;
    }

    /** Gives no bytes at the end of the file. */
    byte[] read(long offset, int length) throws IOException {
        byte[] bytes = SimDisk.get(() -> file().read(offset == HERE ? position : offset, length));
        position += offset == HERE ? bytes.length : 0;
        return bytes;
    }

    /** Returns how many of the bytes it wrote, which is all unless the disk is full. */
    int write(long offset, byte[] bytes) throws IOException {
        if (!options.contains(StandardOpenOption.WRITE)) {
            throw new IOException("Bad file descriptor");
        }
        if (bytes.length == 0) {
            return 0;
        }
        owner.disk.awaitWrite();
        int written = ProcessFiles.call(files -> {
            long at = options.contains(StandardOpenOption.APPEND) ? file().size() : offset == HERE ? position : offset;
            int count = files.disk.write(file(), at, bytes);
            position = offset == HERE ? at + count : position;
            return count;
        });
        if (options.contains(StandardOpenOption.SYNC)) {
            force();
        }
        return written;
    }

    long size() throws IOException {
        return file == null ? 0 : SimDisk.get(file::size);
    }

    int available() throws IOException {
        return (int) Math.max(0, Math.min(Integer.MAX_VALUE, size() - position));
    }

    void resize(long size) throws IOException {
        if (size < 0 || !options.contains(StandardOpenOption.WRITE)) {
            throw new DiskError(DiskError.Errno.EINVAL);
        }
        ProcessFiles.run(files -> files.disk.resize(file(), size));
    }

    void force() throws IOException {
        if (file != null) {
            SimDisk.run(() -> file().collectStores(0, Long.MAX_VALUE));
        }
        owner.disk.force(inode);
    }

    /** As POSIX has it, closing any of a file's descriptors gives up all of the process's locks on it. */
    void close() throws IOException {
        if (file != null) {
            file.unlock(owner, 0, Long.MAX_VALUE);
            owner.tree().close(file);
        }
    }
}
