/** Installs the toolchains that a pom asks for by version, from conda-forge. */
@NullMarked
package io.fatbin.cuda.toolchain.provision;

import org.jspecify.annotations.NullMarked;
