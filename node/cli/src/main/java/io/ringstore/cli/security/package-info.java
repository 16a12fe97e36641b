/** Makes certificates, and manages roles and tokens. */
@NullMarked
package io.ringstore.cli.security;

import org.jspecify.annotations.NullMarked;
