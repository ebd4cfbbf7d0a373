package dev.replicheck.specs.entity;

import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.Converter;
import dev.replicheck.runtime.reflect.Length;
import dev.replicheck.runtime.reflect.Range;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.reflect.SavedFields;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.reflect.Validate;
import dev.replicheck.runtime.reflect.Validator;
import dev.replicheck.runtime.reflect.Version;
import dev.replicheck.runtime.reflect.Visibility;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceInstance;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Components that the specs of files and editing share. */
final class Parts {
    static final ComponentTypes TYPES =
            ComponentTypes.of(Health.class, Turret.class, Everything.class, Engine.class, TransformComponent.class);

    private Parts() {}

    /** Returns a library of file names, each followed by its text. */
    static SliceLibrary library(String... namesAndTexts) {
        Map<String, String> files = new HashMap<>();
        for (int i = 0; i < namesAndTexts.length; i += 2) {
            files.put(namesAndTexts[i], namesAndTexts[i + 1]);
        }
        return SliceLibrary.ofTexts(TYPES, files);
    }

    static Supplier<EntityId> idsFrom(long first) {
        AtomicLong next = new AtomicLong(first);
        return () -> new EntityId(next.getAndIncrement());
    }

    static SliceInstance instantiate(Slice slice) {
        return slice.instantiate(idsFrom(1));
    }

    static String text(Slice slice, Format format) {
        return new String(slice.toBytes(format), StandardCharsets.UTF_8);
    }

    static final class Health extends Component {
        @Setting(description = "Hit points when new")
        @Range(min = 1, max = 1000)
        int max = 100;

        @Setting
        boolean regenerates;

        @Setting(visibleWhen = "regenerates")
        @Range(min = 0, max = 0.1)
        float rate = 0.05f;
    }

    static final class Turret extends Component {
        @Setting
        @Range(min = 1, max = 100)
        int damage = 10;

        @Setting
        @Range(min = -10, max = 10)
        Vec3 muzzle = new Vec3(0, 0, 1);

        @Setting
        Arc arc = new Arc(-45, 45);

        @Setting
        EntityRef<Health> guards = EntityRef.none();

        @Setting(visibility = Visibility.READ_ONLY)
        String model = "mk1";

        @Setting(visibility = Visibility.HIDDEN)
        int serial;
    }

    record Arc(
            @Range(min = -180, max = 180) int from,
            @Range(min = -180, max = 180) int to) {
        Arc {
            if (from > to) {
                throw new IllegalArgumentException("it must not end before it starts");
            }
        }
    }

    enum Cargo {
        ORE,
        FUEL
    }

    record Stop(String name, Vec3 at, EntityRef<Component> dock, List<Cargo> loads) {}

    /** Its only member has the name that XML gives to a list's entries. */
    record Crate(Arc item) {}

    static final class Even implements Validator<Integer> {
        @Override
        public Optional<String> problemWith(Integer value) {
            return value % 2 == 0 ? Optional.empty() : Optional.of("must be even");
        }
    }

    /** Has a setting of every kind. */
    static final class Everything extends Component {
        @Setting
        byte tiny;

        @Setting
        short small;

        @Setting
        @Validate(Even.class)
        int wheels;

        @Setting
        long large;

        @Setting
        float single;

        @Setting
        double precise;

        @Setting
        boolean flag;

        @Setting(name = "label")
        @Length(max = 20)
        String text = "";

        @Setting
        Cargo cargo = Cargo.ORE;

        @Setting
        UUID uuid = new UUID(0, 0);

        @Setting
        Duration delay = Duration.ZERO;

        @Setting
        Crate crate = new Crate(new Arc(0, 0));

        @Setting
        @Length(max = 3)
        List<Stop> route = new ArrayList<>();

        @Setting
        List<List<String>> grid = new ArrayList<>();

        @Setting
        @Range(min = 0, max = 99)
        Map<Cargo, Integer> stock = new HashMap<>();

        @Setting
        EntityRef<Component> friend = EntityRef.none();
    }

    @SavedAs(value = "Engine", formerly = "Motor")
    @Version(value = 3, converter = EngineConverter.class)
    static final class Engine extends Component {
        @Setting
        int thrust = 1;

        @Setting
        Duration warmUp = Duration.ZERO;
    }

    static final class EngineConverter implements Converter {
        @Override
        public void upgrade(int from, SavedFields fields) {
            if (from == 1) {
                fields.rename("power", "thrust");
            } else {
                fields.get("warmUp", int.class).ifPresent(millis -> fields.set("warmUp", Duration.ofMillis(millis)));
            }
        }
    }
}
