package dev.replicheck.runtime.entity;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Points at a component of an entity, whether or not this node holds that entity. It can be replicated and saved.
 *
 * @param <T> the component's type
 */
@SuppressWarnings("UnusedTypeParameter") // It keeps references to different components apart.
public record EntityRef<T extends Component>(EntityId id) {
    private static final EntityRef<?> NONE = new EntityRef<>(new EntityId(0));

    /** Refuses a null id. */
    public EntityRef {
        requireNonNull(id, "id");
    }

    /** Returns the reference to no entity, which stands in for null in settings and replicated fields. */
    @SuppressWarnings("unchecked") // It refers to no component.
    public static <T extends Component> EntityRef<T> none() {
        return (EntityRef<T>) NONE;
    }

    /** Returns the reference to whichever entity has this key, loaded or not, now or later. */
    public static <T extends Component> EntityRef<T> ofKey(String key) {
        return new EntityRef<>(EntityId.ofKey(key));
    }

    /** Returns whether this is {@link #none}. */
    public boolean isNone() {
        return id.value() == 0;
    }

    // Written out, since a record's own are slow to link and to warm up.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EntityRef<?> that && id.equals(that.id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }

    @Override
    public String toString() {
        return isNone() ? "none" : id.toString();
    }
}
