#include <stdio.h>

int main(void) {
    int lettre, record = 0;
    int serie = 0;
    while ((lettre = getchar()) != EOF) {
        serie = lettre == 'V' ? serie + 1 : 0;
        if (serie > record) // equivalent: égaler le record ne le change pas
            record = serie;
    }
    printf("%d\n", record);
    return 0;
}
