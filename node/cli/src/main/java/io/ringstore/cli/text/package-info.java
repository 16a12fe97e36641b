/** Values and rows as people type and read them: plain text and JSON. */
@NullMarked
package io.ringstore.cli.text;

import org.jspecify.annotations.NullMarked;
