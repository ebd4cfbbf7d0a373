package dev.replicheck.simnet.internal.javafile;

import dev.replicheck.simnet.internal.disk.FileTree;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileStoreAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import org.jspecify.annotations.Nullable;

/** What a program is told of its host's disk. */
final class DiskStore extends FileStore {
    @Override
    public String name() {
        return "/dev/sda1";
    }

    @Override
    public String type() {
        return "ext4";
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public long getBlockSize() {
        return FileTree.BLOCK;
    }

    @Override
    public long getTotalSpace() {
        return FileTree.CAPACITY;
    }

    @Override
    public long getUsableSpace() throws IOException {
        return ProcessFiles.call(files -> files.disk.freeBytes());
    }

    @Override
    public long getUnallocatedSpace() throws IOException {
        return getUsableSpace();
    }

    @Override
    public boolean supportsFileAttributeView(Class<? extends FileAttributeView> type) {
        return type.isAssignableFrom(PosixFileAttributeView.class);
    }

    @Override
    public boolean supportsFileAttributeView(String name) {
        return name.matches("basic|owner|posix|unix");
    }

    @Override
    public <V extends FileStoreAttributeView> @Nullable V getFileStoreAttributeView(Class<V> type) {
        return null;
    }

    @Override
    public Object getAttribute(String attribute) throws IOException {
        return switch (attribute) {
            case "totalSpace" -> getTotalSpace();
            case "usableSpace", "unallocatedSpace" -> getUsableSpace();
            default -> throw new UnsupportedOperationException("'" + attribute + "' not recognized");
        };
    }

    @Override
    public String toString() {
        return "/ (" + name() + ")";
    }
}
