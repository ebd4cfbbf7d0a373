package dev.replicheck.testkit.internal.planted;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Loads a second copy of the project, in whose runtime every call at the site of a {@link PlantedFault} goes through
 * {@link PlantedCall}. One copy serves all the faults, so each costs only its runs. The testkit is left as it is.
 */
final class PlantingLoader extends ClassLoader {
    private static final Handle LINK = new Handle(
            Opcodes.H_INVOKESTATIC,
            Type.getInternalName(PlantedCall.class),
            "link",
            MethodType.methodType(
                            CallSite.class,
                            MethodHandles.Lookup.class,
                            String.class,
                            MethodType.class,
                            MethodHandle.class,
                            String.class)
                    .toMethodDescriptorString(),
            false);

    private final Map<String, List<String>> faultsBySite = new HashMap<>();

    PlantingLoader() {
        super(PlantingLoader.class.getClassLoader());
        for (PlantedFault fault : PlantedFault.values()) {
            for (String site : fault.site.split(" and ", -1)) {
                faultsBySite.computeIfAbsent(site, unused -> new ArrayList<>()).add(fault.name());
            }
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.replicheck.")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes =
                    name.startsWith("dev.replicheck.runtime.") ? rewrite(in.readAllBytes(), name) : in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private byte[] rewrite(byte[] original, String name) {
        String caller = name.substring(name.lastIndexOf('.') + 1).replaceAll("\\$.*", "");
        ClassWriter out = new ClassWriter(0);
        new ClassReader(original)
                .accept(
                        new ClassVisitor(Opcodes.ASM9, out) {
                            @Override
                            public MethodVisitor visitMethod(
                                    int access, String method, String descriptor, String signature, String[] thrown) {
                                return new CallRewriter(
                                        super.visitMethod(access, method, descriptor, signature, thrown), caller);
                            }
                        },
                        0);
        return out.toByteArray();
    }

    private final class CallRewriter extends MethodVisitor {
        private final String caller;

        CallRewriter(MethodVisitor next, String caller) {
            super(Opcodes.ASM9, next);
            this.caller = caller;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String method, String descriptor, boolean onInterface) {
            String callee =
                    owner.substring(Math.max(owner.lastIndexOf('/'), owner.lastIndexOf('$')) + 1) + "." + method;
            String faults = Stream.of(callee, caller + ">" + callee, "*." + method)
                    .flatMap(site -> faultsBySite.getOrDefault(site, List.of()).stream())
                    .collect(Collectors.joining(" "));
            if (faults.isEmpty() || opcode == Opcodes.INVOKESPECIAL) {
                super.visitMethodInsn(opcode, owner, method, descriptor, onInterface);
                return;
            }
            boolean isStatic = opcode == Opcodes.INVOKESTATIC;
            int kind = isStatic
                    ? Opcodes.H_INVOKESTATIC
                    : onInterface ? Opcodes.H_INVOKEINTERFACE : Opcodes.H_INVOKEVIRTUAL;
            String type = isStatic ? descriptor : "(L" + owner + ";" + descriptor.substring(1);
            super.visitInvokeDynamicInsn(
                    method, type, LINK, new Handle(kind, owner, method, descriptor, onInterface), faults);
        }
    }
}
