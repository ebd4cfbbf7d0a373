package dev.replicheck.runtime.internal.reflect;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.reflect.Validator;
import dev.replicheck.runtime.reflect.Visibility;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A setting of a component, or a member of a record, with its markup. */
public record Member(
        String name,
        ValueType type,
        Slot slot,
        @Nullable Validator<Object> validator,
        String description,
        Visibility visibility,
        String visibleWhen) {

    public @Nullable Object get(Object owner) {
        return slot.get(owner);
    }

    /** Reads a whole value, and checks it. */
    public Object read(Value value, String path, Refs refs) {
        return validated(type.read(value, path, refs), value.origin(), path);
    }

    /** Returns {@code value} if the validator, where there is one, accepts it. */
    Object validated(Object value, Origin origin, String path) {
        if (validator != null) {
            Optional<String> problem = validator.problemWith(value);
            if (problem.isPresent()) {
                throw origin.refuse(path, problem.get());
            }
        }
        return value;
    }

    /** Adds the leaves of {@code value}: itself, or for a record those of its members that are there. */
    void flatten(Value value, String path, String owner, Map<String, Value> leaves) {
        if (!(type instanceof RecordType record)) {
            leaves.put(path, value);
            return;
        }
        Map<String, Value> given = value.members(owner + "." + path, record.names());
        for (Member member : record.members()) {
            Value part = given.get(member.name());
            if (part != null) {
                member.flatten(part, path + "." + member.name(), owner, leaves);
            }
        }
    }
}
