package dev.replicheck.runtime.internal.settings;

import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.settings.SettingType.RecordType;
import dev.replicheck.runtime.internal.state.MapField;
import dev.replicheck.runtime.internal.state.ReplicatedField;
import dev.replicheck.runtime.reflect.Validator;
import dev.replicheck.runtime.reflect.Visibility;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A setting of a component, or a member of a record, with its markup. */
public record SettingMember(
        String name,
        SettingType type,
        Field field,
        @Nullable Validator<Object> validator,
        String description,
        Visibility visibility,
        String visibleWhen) {

    /** Returns false if the value is replicated state, which reaches proxies by its own rules. */
    public boolean isPlain() {
        return field.getType() != NetworkVariable.class && field.getType() != NetworkMap.class;
    }

    /** Returns the value in a plain field, or in the replicated field that the field holds. */
    public @Nullable Object get(Object owner) {
        Object held = held(owner);
        return held instanceof NetworkVariable<?> variable ? variable.get() : held;
    }

    @SuppressWarnings("unchecked") // Values are read as the type arguments that the field declares.
    void set(Object owner, Object value) {
        Object held = held(owner);
        if (held instanceof NetworkVariable<?> variable) {
            ((NetworkVariable<Object>) variable).set(value);
        } else if (held instanceof NetworkMap<?, ?> map) {
            ((MapField<Object, Object>) ReplicatedField.of(map)).replaceContents((Map<?, ?>) value);
        } else {
            try {
                field.set(owner, value);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException("Cannot write " + field, e);
            }
        }
    }

    private @Nullable Object held(Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("Cannot read " + field, e);
        }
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
        for (SettingMember member : record.members()) {
            Value part = given.get(member.name());
            if (part != null) {
                member.flatten(part, path + "." + member.name(), owner, leaves);
            }
        }
    }
}
