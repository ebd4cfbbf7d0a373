package dev.replicheck.runtime.internal.reflect;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds the value of a setting from the leaves that are given, and takes the rest from the value that it has. */
record Assembly(Map<String, Value> leaves, String owner, Function<String, Refs> refsOfLeaf) {
    @Nullable
    Object build(Member member, String path, @Nullable Object current) {
        Origin origin = originWithin(path);
        if (origin == null) {
            return current;
        }
        String fullPath = owner + "." + path;
        if (!(member.type() instanceof RecordType record)) {
            return member.read(requireNonNull(leaves.get(path)), fullPath, refsOfLeaf.apply(path));
        }
        List<Object> arguments = new ArrayList<>();
        for (Member part : record.members()) {
            Object argument = build(part, path + "." + part.name(), current == null ? null : part.get(current));
            if (argument == null) {
                throw origin.refuse(fullPath, "needs '" + part.name() + "'");
            }
            arguments.add(argument);
        }
        return member.validated(record.create(arguments, origin, fullPath), origin, fullPath);
    }

    /** Returns where the last leaf within {@code path} was given, or null if none was. */
    @Nullable
    Origin originWithin(String path) {
        Origin origin = null;
        for (Map.Entry<String, Value> leaf : leaves.entrySet()) {
            if (FieldPath.isWithin(leaf.getKey(), path)) {
                origin = leaf.getValue().origin();
            }
        }
        return origin;
    }
}
