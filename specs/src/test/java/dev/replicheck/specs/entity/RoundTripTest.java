package dev.replicheck.specs.entity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.edit.EditedSlice;
import dev.replicheck.runtime.edit.Editor;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.reflect.Settings;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.specs.entity.Parts.Everything;
import dev.replicheck.specs.entity.Parts.Health;
import dev.replicheck.specs.entity.Parts.Turret;
import dev.replicheck.testkit.fields.Configuration;
import dev.replicheck.testkit.fields.Configurations;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;

class RoundTripTest {
    private static final SliceLibrary LIBRARY = SliceLibrary.beside(Parts.TYPES, RoundTripTest.class);

    @Property(seed = "1", tries = 150)
    @Tag("E6")
    void anyEntityGoesThroughEveryFormatUnchanged(
            @ForAll("everything") Configuration<Everything> configuration, @ForAll("names") String name) {
        Everything original = configuration.create();
        Entity entity = new Entity(new EntityId(1), name).add(original);
        Slice saved = Slice.of(Parts.TYPES, "any", List.of(entity, new Entity(new EntityId(2), "second entity")));

        Slice loaded = throughEveryFormat(saved);

        assertThat(Settings.of(Parts.instantiate(loaded).get(name, Everything.class))
                        .list())
                .isEqualTo(Settings.of(original).list());
    }

    @Property(seed = "2", tries = 60)
    @Tag("E6")
    void anyNestedSliceGoesThroughEveryFormatUnchanged(@ForAll("edits") List<Consumer<EditedSlice>> edits) {
        EditedSlice fleet = new Editor(LIBRARY).create("fleet", Format.JSON);
        fleet.addInstance("one", "json/cruiser");
        for (Consumer<EditedSlice> edit : edits) {
            byte[] before = fleet.snapshot().toBytes(Format.BINARY);
            try {
                edit.accept(fleet);
            } catch (InvalidDataException refused) {
                assertThat(fleet.snapshot().toBytes(Format.BINARY)).isEqualTo(before);
            }
        }

        throughEveryFormat(fleet.snapshot());
    }

    @Property(seed = "3", tries = 100)
    @Tag("E5")
    void everyGeneratedConfigurationIsValid(@ForAll("turrets") Configuration<Turret> configuration) {
        Turret turret = configuration.create();

        assertThat(turret.damage).isBetween(1, 100);
        assertThat(turret.muzzle.x()).isBetween(-10f, 10f);
        assertThat(turret.arc.from()).isBetween(-180, turret.arc.to());
    }

    @Property(seed = "4", tries = 1)
    @Tag("E5")
    void generatorsReachBothEndsOfARange() {
        List<Health> edges = new ArrayList<>();
        Configurations.of(Health.class)
                .edgeCases()
                .forEach(edge -> edges.add(edge.value().create()));

        assertThat(edges).extracting(health -> health.max).contains(1, 1000);
        assertThat(edges).extracting(health -> health.rate).contains(0f, 0.1f);
    }

    private static Slice throughEveryFormat(Slice original) {
        Slice slice = original;
        for (Format format : List.of(Format.JSON, Format.XML, Format.BINARY)) {
            slice = LIBRARY.parse(original.name(), format, slice.toBytes(format));
        }
        assertThat(Parts.text(slice, Format.JSON)).isEqualTo(Parts.text(original, Format.JSON));
        assertThat(slice.fingerprint()).isEqualTo(original.fingerprint());
        return slice;
    }

    @Provide
    Arbitrary<Configuration<Everything>> everything() {
        return Configurations.of(Everything.class, List.of(new EntityId(1), new EntityId(2), new EntityId(-99)));
    }

    @Provide
    Arbitrary<Configuration<Turret>> turrets() {
        return Configurations.of(Turret.class);
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.of("hull", "name", "a b", "<&\"'>", "_x0041_", "_x0041\uffff", "naïve 🚀", "a.b-c#1");
    }

    @Provide
    Arbitrary<List<Consumer<EditedSlice>>> edits() {
        Arbitrary<String> entities = Arbitraries.of("one/hull", "one/left/barrel", "one/left/mount", "own");
        Arbitrary<String> fields =
                Arbitraries.of("/Turret.damage", "/Turret.muzzle.x", "/Health.max", "/Engine.thrust");
        Arbitrary<Integer> kinds = Arbitraries.integers().between(0, 9);
        return Combinators.combine(kinds, entities, fields)
                .as(RoundTripTest::edit)
                .list()
                .ofMinSize(5)
                .ofMaxSize(25);
    }

    private static Consumer<EditedSlice> edit(int kind, String entity, String field) {
        return switch (kind) {
            case 0 -> slice -> slice.removeEntity(entity);
            case 1 -> slice -> slice.addEntity(entity);
            case 2 -> slice -> slice.addComponent(entity, Health.class);
            case 3 -> slice -> slice.removeComponent(entity + field.substring(0, field.indexOf('.')));
            case 4 -> slice -> slice.forceOverride(entity + field);
            case 5 -> slice -> slice.preventOverride(entity + field);
            case 6 -> slice -> slice.set("one/left/barrel/Turret.guards", entity);
            default -> slice -> slice.set(entity + field, kind);
        };
    }
}
