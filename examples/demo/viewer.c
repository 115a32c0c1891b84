// The program of `./dev demo`. It needs render.dll, which needs codec.dll.
#include <stdio.h>

int render(void);

int main(void) {
    printf("%d pixels\n", render());
    return 0;
}
