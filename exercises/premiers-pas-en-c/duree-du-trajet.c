#include <stdio.h>

int main(void) {
    int h1, m1, h2, m2;
    scanf("%d %d %d %d", &h1, &m1, &h2, &m2);
    int duree = (h2 - h1) * 60 + m2 - m1;
    if (duree < 0)
        duree += 24 * 60;
    printf("%d h %02d\n", duree / 60, duree % 60);
    return 0;
}
